"""One settings file for every installation. docs/reference.md lists the variables that it reads."""

import os
import ssl
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from nrityam import environment, logs

django_stubs_ext.monkeypatch()


def _whole_number(variable: str, default: int) -> int:
    given = os.environ.get(variable, "").strip()
    if given and not given.isdecimal():
        raise ImproperlyConfigured(f"{variable} must be a whole number, such as {default}.")
    return int(given or default)


PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel holds the pages inside the package; a checkout holds them beside it.
PAGES_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = environment.data_dir()
PUBLIC_URL = environment.public_url()
REDIS_URL = environment.redis_url()

DEBUG = False
# Lazy, so that `lint` and `--help` write nothing to disk.
SECRET_KEY = lazy(environment.secret_key, str)()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# An https address means that a proxy in front of us ends the TLS connection.
BEHIND_HTTPS = PUBLIC_URL.startswith("https:")
PROXIES = _whole_number("NRITYAM_PROXIES", int(BEHIND_HTTPS))
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_HTTPS
if BEHIND_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
CSRF_FAILURE_VIEW = "annotation.pages.problems.stale_form"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

INSTALLED_APPS = [
    "nrityam",
    "evaluation",
    "exports",
    "review",
    "annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "nrityam.middleware.CompressText",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    # Before the CSRF check, which reads the body.
    "nrityam.middleware.LimitBodies",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "nrityam.localisation.middleware.ChooseLanguage",
    "nrityam.localisation.time_zone.DeviceTimeZone",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "annotation.pages.problems.ProblemMiddleware",
]
ROOT_URLCONF = "nrityam.urls"
WSGI_APPLICATION = "nrityam.wsgi.application"

DATABASES = {"default": {**environment.database(), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
if REDIS_URL:
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": {"socket_timeout": 1, "socket_connect_timeout": 1},
        }
    }

AUTH_USER_MODEL = "annotation.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "start"
# Only `serve --demo` turns it on. No variable does.
DEMO_SIGN_IN = False

_mail = environment.mail()
SENDS_MAIL = bool(_mail)
if _mail:
    EMAIL_HOST, EMAIL_PORT, DEFAULT_FROM_EMAIL = _mail["host"], _mail["port"], _mail["sender"]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail["user"], _mail["password"]
    EMAIL_USE_TLS, EMAIL_USE_SSL = _mail["scheme"] == "smtp+tls", _mail["scheme"] == "smtp+ssl"
    EMAIL_TIMEOUT = 10
else:
    EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PAGES_DIR / "templates"],
        "OPTIONS": {
            "loaders": [
                (
                    "django.template.loaders.cached.Loader",
                    ["nrityam.template_loader.Loader", "django.template.loaders.app_directories.Loader"],
                )
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "annotation.pages.display",
                "annotation.pages.notice_display",
                "review.pages.team_display",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "annotation.pages.forms.Renderer"
LANGUAGE_CODE = "en"
# Ours, then the installation's own corrections and languages.
CATALOGUE_DIRS = [PACKAGE_DIR / "locale", DATA_DIR / "locale"]
LOCALE_PATHS = [DATA_DIR / "compiled"]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [PAGES_DIR / "static"]
MEDIA_ROOT = DATA_DIR / "media"
STORAGES = {
    "default": environment.media_storage(),
    "staticfiles": {"BACKEND": "nrityam.storage.disk.StaticStorage"},
}
# The routes that take files, by name. Any other body is held to DATA_UPLOAD_MAX_MEMORY_SIZE.
UPLOAD_LIMITS = {
    **dict.fromkeys(("imports", "import", "api_imports", "api_import_pictures"), 1100 * 2**20),
    **dict.fromkeys(("import_predictions", "api_import_predictions"), 1100 * 2**20),
    **dict.fromkeys(("import_list", "api_import_list", "import_drafts", "api_import_drafts"), 210 * 2**20),
    **dict.fromkeys(("new_source", "source", "correct_source"), 64 * 2**20),
    **dict.fromkeys(("api_sources", "api_source", "api_missing_picture"), 64 * 2**20),
}
MAX_REQUEST_BYTES = max(UPLOAD_LIMITS.values())
DATA_UPLOAD_MAX_MEMORY_SIZE = 2560 * 2**10
DATA_UPLOAD_MAX_NUMBER_FILES = 500
# The import page has a field for every column of every sheet.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

API_REQUESTS_A_MINUTE = _whole_number("NRITYAM_API_RATE", 30_000)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["annotation.api.throttling.RateLimit"],
    "DEFAULT_RENDERER_CLASSES": ["annotation.api.problems.Renderer"],
    "DEFAULT_PAGINATION_CLASS": "annotation.api.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "annotation.api.openapi.Schema",
    "EXCEPTION_HANDLER": "annotation.api.problems.explain",
    "URL_FORMAT_OVERRIDE": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "NRITYAM API",
    "DESCRIPTION": "Send `Authorization: Token KEY`. Make a key on your account page.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None, "deepLinking": True, "tagsSorter": "alpha"},
}

# The job table is the truth and a message only wakes a worker, so a lost one costs a delay and no more.
CELERY_BROKER_URL = REDIS_URL or "memory://"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"max_retries": 0, "socket_timeout": 1, "socket_connect_timeout": 1}
    if REDIS_URL
    else {"polling_interval": 0.1}
)
if REDIS_URL.startswith("rediss:"):
    # Left to itself, Celery accepts any certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1 if REDIS_URL else 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# How long a silent worker keeps its job.
JOB_LEASE_SECONDS = 20

LOGGING = logs.configuration()
