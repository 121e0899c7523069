"""Django's settings. `docs/commands.md` lists the variables that users set."""

import warnings
from importlib.metadata import distribution
from pathlib import Path

from tutor import data_folder, deployment, logs

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = data_folder.location()

SECRET_KEY = deployment.secret_key() or data_folder.secret_key(DATA_DIR)
DEBUG = False
# `progtutor serve --host` widens this, unless the site has a public address.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

PUBLIC_URL = deployment.public_url()
PROXIES = deployment.proxies(PUBLIC_URL)
if PUBLIC_URL:
    ALLOWED_HOSTS.append(deployment.host_of(PUBLIC_URL))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    # uvicorn reads the scheme and the client's address from the headers that the PROXIES set.
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "notebooks_app",
    "tutor.accounts",
    "tutor.classroom",
    "tutor.exporting",
    "tutor.finetuning",
    "tutor.importing",
    "tutor.jobs",
    "tutor.language_models",
    "tutor.pages",
    "tutor.scores",
    "tutor.solutions",
    "tutor.usage",
    "tutor.workspace",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "tutor.logs.log_requests",
    "tutor.jobs.giving_way.count_requests",
    "tutor.pages.middleware.content_security_policy",
    "tutor.pages.middleware.store_nothing",
    "tutor.pages.bodies.refuse_too_large",
    "tutor.accounts.middleware.Sessions",
    "django.middleware.common.CommonMiddleware",
    "tutor.pages.owners.RefuseOthersPages",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "tutor.accounts.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tutor.pages.middleware.ShowRefusals",
    "tutor.accounts.middleware.GuardGuesses",
]

ROOT_URLCONF = "tutor.urls"
ASGI_APPLICATION = "tutor.asgi.application"

# With Redis, Celery workers do the jobs. Without it, threads of `serve` do, and its memory holds the rest.
REDIS_URL = deployment.redis_url()
CHANNEL_LAYERS = {"default": deployment.channel_layer(REDIS_URL)}
LEASE_SECONDS = deployment.seconds("PROGTUTOR_LEASE_SECONDS", 10)

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "tutor.language_models.context.models_in_use",
                "tutor.pages.navigation.navigation",
                "tutor.pages.owners.page_owner",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "tutor.pages.templatetags.pages",
                "tutor.pages.templatetags.sheets",
            ],
        },
    }
]
FORM_RENDERER = "tutor.pages.forms.Renderer"

DATABASES = {"default": deployment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "tutor.accounts.passwords.LongEnough"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "workspace"
# Browsers share cookies among the ports of localhost, where other Django apps may run.
SESSION_COOKIE_NAME = "progtutor_session"
CSRF_COOKIE_NAME = "progtutor_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
# Saving a full-length note sends it twice, at up to 12 bytes a character once URL-encoded.
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [
    ASSETS_DIR / "static",
    ("fonts", str(distribution("ziamath").locate_file("ziamath/fonts"))),
]
# Files are served from where they are installed, so that there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
# WhiteNoise answers with a synchronous iterator, which Django serves correctly under ASGI but warns of.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

LOGGING_CONFIG = "tutor.logs.configure"
LOGGING = logs.configuration(deployment.log_level())
