from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from progressive.backends.addresses import is_openai, is_web_address, same_server
from progressive.backends.config import ModelConfig
from tutor.language_models import fitting
from tutor.language_models.models import ModelChoice, Purpose, Source
from tutor.language_models.selectors import local_model, variables_for


class ModelForm(forms.Form):
    """The stored key is never sent to the browser, nor kept for a different server."""

    source = forms.TypedChoiceField(label=_("Where it runs"), coerce=Source, widget=forms.RadioSelect)
    base_url = forms.CharField(
        label=_("Server address"),
        help_text=_("Such as http://localhost:11434/v1 for Ollama. Leave it empty for OpenAI."),
        required=False,
        max_length=500,
    )
    api_key = forms.CharField(
        label=_("API key"),
        help_text=_("If the server needs one. It is never shown again."),
        required=False,
        max_length=4000,
        validators=[RegexValidator(r"\A[!-~]+\Z", _("A key has no spaces or accents. Copy it again."))],
        widget=forms.PasswordInput({"autocomplete": "one-time-code"}),
    )
    forget_key = forms.BooleanField(label=_("Remove the stored key"), required=False)
    name = forms.CharField(
        label=_("Model name"),
        required=False,
        max_length=500,
    )

    def __init__(self, choice: ModelChoice, own_address: str, data: QueryDict | None = None) -> None:
        initial = {"source": choice.source, "base_url": choice.base_url, "name": choice.name}
        super().__init__(data, prefix=choice.purpose, initial=initial)
        self.choice, self._own_address = choice, own_address
        self.fields["name"].widget.attrs["list"] = f"{choice.purpose}-offers"
        self.fields["name"].help_text = (
            _(
                "Its name on the server, or a Hugging Face name or a folder. Leave it empty for the "
                "server's default or, on this computer, for %s."
            )
            % local_model()
        )
        self.variables = variables_for(choice.purpose)
        sources = [s for s in Source if s is not Source.SAME or choice.purpose != Purpose.SOLVING]
        if choice.api_key:
            self.fields["api_key"].help_text = _("A key is stored. Leave this empty to keep it.")
        else:
            del self.fields["forget_key"]
        if self.variables.base_url:
            sources.remove(Source.LOCAL)
            self.initial["source"] = Source.SAME if choice.source == Source.SAME else Source.SERVER
            self._fixed("base_url", self.variables.base_url, "OPENAI_BASE_URL")
            self._fixed("api_key", "", "OPENAI_API_KEY")
        elif self.variables.api_key:
            if not choice.pk and choice.source == Source.LOCAL:
                self.initial["source"] = Source.SERVER
            if not choice.api_key:
                self.fields["api_key"].help_text = _(
                    "For OpenAI, leave this empty to use OPENAI_API_KEY. No other server gets that key."
                )
        if self.variables.name:
            self._fixed("name", self.variables.name, "PROGTUTOR_MODEL")
        source = self.fields["source"]
        assert isinstance(source, forms.ChoiceField)
        labels = {Source.SAME: _("None")} if choice.purpose == Purpose.STRONGER else {}
        source.choices = [(s.value, labels.get(s, s.label)) for s in sources]

    def _fixed(self, field: str, value: str, variable: str) -> None:
        self.initial[field] = value
        self.fields[field].disabled = True
        self.fields[field].help_text = _("Set by the variable %s where ProgTutor is started.") % variable

    def clean_source(self) -> Source:
        source: Source = self.cleaned_data["source"]
        if source is Source.LOCAL and (reason := fitting.obstacle()):
            raise forms.ValidationError(reason)
        return source

    def clean_base_url(self) -> str:
        address: str = self.cleaned_data["base_url"]
        if address and not self.fields["base_url"].disabled and not is_web_address(address):
            raise forms.ValidationError(_("Give an address that starts with http:// or https://."))
        if address and same_server(address, self._own_address):
            raise forms.ValidationError(
                _("That is ProgTutor's own address. Start the model server on another port, and give that.")
            )
        return address

    def clean(self) -> dict[str, Any]:
        on_server = self.cleaned_data.get("source") is Source.SERVER
        if self.errors or not on_server or self.variables.uses_server:
            return self.cleaned_data
        if is_openai(self.config.base_url) and not self.config.api_key:
            self.add_error("base_url", _("Give the server's address, or an OpenAI key."))
        return self.cleaned_data

    @property
    def leaves_key_behind(self) -> bool:
        """Whether the stored key goes because the server has changed, with none in its place."""
        moved = self.cleaned_data["source"] is Source.SERVER and not self.cleaned_data.get("forget_key")
        return bool(moved and self.choice.api_key and not self.config.api_key)

    @property
    def config(self) -> ModelConfig:
        data = self.cleaned_data
        name = self.choice.name if self.fields["name"].disabled else data["name"]
        if data["source"] is not Source.SERVER:
            return ModelConfig(name)
        keeps_key = same_server(data["base_url"], self.choice.base_url) and not data.get("forget_key")
        return ModelConfig(
            name, data["base_url"], data["api_key"] or (self.choice.api_key if keeps_key else "")
        )


class ServerForm(ModelForm):
    """The first page's form, which is for a server alone."""

    def __init__(self, choice: ModelChoice, own_address: str, data: QueryDict | None = None) -> None:
        super().__init__(choice, own_address, data)
        self.initial["source"] = Source.SERVER
        self.fields["source"].widget, self.fields["source"].disabled = forms.HiddenInput(), True
        self.fields["name"].help_text = _("Its name on the server. Leave it empty for the server's default.")
