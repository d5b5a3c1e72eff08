import hashlib
import hmac
import os

from courseware.project import environment

environment.check_spelling()
DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PUBLIC_ADDRESS = environment.public_address()
NOTEBOOK_ADDRESS = environment.notebook_address()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_ADDRESS:
    ALLOWED_HOSTS.append(str(PUBLIC_ADDRESS.hostname))
    CSRF_TRUSTED_ORIGINS = [f"{PUBLIC_ADDRESS.scheme}://{PUBLIC_ADDRESS.netloc}"]
if PUBLIC_ADDRESS and PUBLIC_ADDRESS.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    # No other host can set a cookie of this name, not even a notebook under the same domain.
    SESSION_COOKIE_NAME = "__Host-sessionid"
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60

# The extra one uses a core while another waits for PostgreSQL. On SQLite it would only wait for the write lock.
CORES = min(os.cpu_count() or 1, 4)
WEB_PROCESSES = environment.whole_number("BASERATE_WEB_PROCESSES", CORES + bool(os.environ.get("DATABASE_URL")), 64)
# Beside the one for quick requests. See lanes.py.
WEB_THREADS = 12
REQUESTS_A_MINUTE = environment.whole_number("BASERATE_REQUESTS_A_MINUTE", 3_000, 10**9)

INSTALLED_APPS = [
    "grading",
    "labs",
    "analytics",
    "courseware",
    "courseware.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
]

MIDDLEWARE = [
    "labs.notebooks.serving.NotebookMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "courseware.middleware.SiteMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "courseware.limits.LimitsMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "courseware.project.urls"
WSGI_APPLICATION = "courseware.project.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel carries the top-level folder inside this package.
        "DIRS": [(environment.CHECKOUT if environment.IN_CHECKOUT else environment.PROJECT_DIR) / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["courseware.templatetags.look"],
        },
    }
]

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "courseware.project.static_files.Storage"},
}

# The cache holds counts of failed sign-ins and files that await a preview, which every process must share.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "courseware_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

AUTH_USER_MODEL = "courseware.User"
AUTHENTICATION_BACKENDS = ["courseware.signin.Backend"]
SESSION_ENGINE = "courseware.sessions"
PASSWORD_HASHERS = ["courseware.signin.PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_ADAPTER = "courseware.signin.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
# Limits go by account: a whole lecture hall signs in from one address.
ACCOUNT_RATE_LIMITS = {"login": None, "login_failed": "10/5m/key"}
CSRF_FAILURE_VIEW = "courseware.pages.stale_form"

SSO = environment.single_sign_on()
# A subject means something only to its issuer, so another issuer starts with no accounts.
SSO_ID = f"oidc-{hashlib.sha256(SSO.get('issuer', '').encode()).hexdigest()[:16]}"
SOCIALACCOUNT_ADAPTER = "courseware.sso.pages.Adapter"
if SSO:
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    SSO_APP = {
        "provider_id": SSO_ID,
        "name": SSO["name"],
        "client_id": SSO["client_id"],
        "secret": SSO["client_secret"],
    }
    SSO_OPTIONS = {"server_url": SSO["issuer"], "oauth_pkce_enabled": True}
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [{**SSO_APP, "settings": SSO_OPTIONS}]}}

globals().update(environment.mail())
# Shorter than a job's lease.
EMAIL_TIMEOUT = 8
PASSWORD_RESET_TIMEOUT = 60 * 60

DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 2**20
# An extension can name a whole section.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000

REDIS_URL = environment.redis_url()
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
# In memory, the default interval would hold each job back by most of a second.
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2.0} if REDIS_URL else {"polling_interval": 0.05}
# Two sites on one Redis would otherwise take each other's messages.
CELERY_TASK_DEFAULT_QUEUE = f"baserate-{hmac.new(SECRET_KEY.encode(), b'queue', 'sha256').hexdigest()[:12]}"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# A thread only watches over a job, which computes in a process of its own. With two, a long job blocks no other.
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 2

REST_FRAMEWORK = {
    # Tokens come first, so that an expired sign-in is a 401 and not a 403.
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "courseware.token_authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "courseware.refusal_responses.api_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Baserate",
    "DESCRIPTION": "Work through a lab, hand it in, lock it and release its scores.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_PATCH": False,
}

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "courseware.project.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A refusal is an ordinary answer, and its path may hold an invitation.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
