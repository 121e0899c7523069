FROM python:3.11-slim

# The dependencies are a layer of their own, since torch makes it several gigabytes.
COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home progtutor \
    && install --directory --owner progtutor --mode 700 /data /cache

# Downloaded models stay out of the data folder, and so out of backups.
ENV PROGTUTOR_DATA=/data XDG_CACHE_HOME=/cache HF_HOME=/cache/huggingface PYTHONUNBUFFERED=1
USER progtutor
WORKDIR /home/progtutor
VOLUME ["/data", "/cache"]
EXPOSE 8000
ENTRYPOINT ["progtutor"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
