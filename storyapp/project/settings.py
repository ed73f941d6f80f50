import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from compute.errors import UserError
from storyapp.project.backends import database_settings, queue_settings
from storyapp.project.home import data_folder, stored_secret

DATA_ROOT = data_folder()
MEDIA_ROOT = DATA_ROOT / "media"
# Holds only what can be made again from the originals, though a paid model's replies then cost again.
CACHE_ROOT = DATA_ROOT / "cache"
SECRET_KEY = stored_secret(DATA_ROOT / "secret-key")

DEFAULT_PORT = 8000
PUBLIC_URL = os.environ.get("STORYREEL_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _public_host := urlsplit(PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(_public_host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
_is_https = urlsplit(PUBLIC_URL).scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _is_https
if _is_https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # Under the year that browsers' preload lists ask for, so that no domain is added to one by accident.
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Storyreel does not serve TLS, so an https address means a proxy.
_proxies = os.environ.get("STORYREEL_PROXIES") or str(int(_is_https))
if not _proxies.isdecimal():
    raise UserError(f"STORYREEL_PROXIES is the number of proxies in front of Storyreel, not “{_proxies}”.")
PROXY_COUNT = int(_proxies)

# Under the size from which waitress writes a body to disk.
MAX_ANONYMOUS_BODY_BYTES = 500_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 2_500_000
MAX_UPLOAD_BYTES = 1_000_000_000
# The URL names that take up to MAX_UPLOAD_BYTES from an authenticated user.
UPLOAD_ROUTES = [
    *("analyze", "api-analyze", "api-analyze-columns", "api-analyze-download"),
    "api-collection-upload",
    "api-collection-tracks",
    "api-study-videos",
    "api-study-folder",
    "api-study-prompts",
    "api-study-references",
    "api-study-judge",
    "study-videos",
    "study-judge",
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],
        # A participant's next video is fetched whole, ahead of its trial.
        "media-src": [SELF, "blob:"],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

LLM_BACKEND = os.environ.get("STORYREEL_LLM") or "local"
LLM_MODEL = os.environ.get("STORYREEL_LLM_MODEL")
CAPTION_MODEL = os.environ.get("STORYREEL_CAPTION_MODEL")
JUDGE_MODEL = os.environ.get("STORYREEL_JUDGE_MODEL")
VISUAL_MODEL = os.environ.get("STORYREEL_VISUAL_MODEL")
SPEECH_MODEL = os.environ.get("STORYREEL_SPEECH_MODEL")
SEMANTIC_MODEL = os.environ.get("STORYREEL_SEMANTIC_MODEL")

INSTALLED_APPS = [
    "storyapp",
    "studies",
    "storyapp.project.admin.SuperuserAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "csp",
    "django_htmx",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    *(["storyapp.project.security.assume_https"] if _is_https else []),
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "storyapp.project.request_size.limit_bodies",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "storyapp.project.repeats.RepeatedFormMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "storyapp.project.urls"

# The wheel carries both folders inside storyapp, where Django finds them by default.
_checkout = Path(__file__).resolve().parents[2]
_in_checkout = (_checkout / "manage.py").exists()
STATICFILES_DIRS = [_checkout / "static"] if _in_checkout else []
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_checkout / "templates"] if _in_checkout else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES = {"default": database_settings(os.environ.get("DATABASE_URL", ""), DATA_ROOT)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_HANDLER = "storyapp.project.security.LockoutHandler"
AXES_CLIENT_IP_CALLABLE = "storyapp.project.security.client_address"
AXES_LOCKOUT_CALLABLE = "storyapp.project.security.locked_out"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"], "ip_address"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
# The log names the address of a failure, but not the name, which may be a mistyped password.
AXES_SENSITIVE_PARAMETERS = ["username"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "storyapp.api.policies.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
        "storyapp.api.policies.NameAndPassword",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "storyapp.api.policies.AnyAccept",
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    # The schema describes the routes, so OPTIONS need not.
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_PARSER_CLASSES": [
        "storyapp.api.policies.Json",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "storyapp.api.policies.Pages",
    "DEFAULT_FILTER_BACKENDS": ["storyapp.api.policies.VisibleRows"],
    "DEFAULT_SCHEMA_CLASS": "storyapp.api.schema.Schema",
    "PAGE_SIZE": 100,
    "EXCEPTION_HANDLER": "storyapp.api.errors.explain_user_errors",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Storyreel",
    "VERSION": "1",
    "DESCRIPTION": "Footage, stories, studies and results. Send a token as `Authorization: Bearer TOKEN`.",
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/",
    "ENUM_NAME_OVERRIDES": {
        "VideoRoleEnum": "studies.models.Role",
        "JobStateEnum": "storyapp.models.JobState",
        "StyleEnum": "compute.render.finishing.styles.STYLE_KEYS",
        "StudyStyleEnum": "studies.services.design.finishes.STYLE_KEYS",
    },
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
}

Q_CLUSTER = queue_settings(os.environ.get("REDIS_URL", ""))
# With one machine's workers, subtasks would only wait for each other.
SPREAD_WORK = bool(os.environ.get("DATABASE_URL") or os.environ.get("REDIS_URL"))

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
