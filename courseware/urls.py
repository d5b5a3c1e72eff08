from allauth.account import views as account
from django.conf import settings
from django.urls import path

from courseware import first_administrator, joining, pages, recovery, token_page
from courseware.sso import pages as sso

urlpatterns = [
    path("", pages.home, name="home"),
    path("healthz", pages.healthz, name="healthz"),
    path("invitations/<token>/", joining.invitation, name="invitation"),
    path("setup/<token>/", first_administrator.setup_page, name="setup"),
    path("join/", joining.join_page, name="join"),
    path("accounts/help/", recovery.help_page, name="account-help"),
    path("accounts/reset/<uidb64>/<token>/", recovery.ResetPage.as_view(), name="password-reset"),
    path("accounts/email/", recovery.email_page, name="account-email"),
    path("accounts/tokens/", token_page.tokens_page, name="account-tokens"),
    path("accounts/login/", sso.login_page, name="account_login"),
    path("accounts/sso/", sso.start, name="sso"),
    path("accounts/sso/connect/", sso.connect_page, name="sso-connect"),
    path("accounts/sso/callback/", sso.callback, {"provider_id": settings.SSO_ID}, name="openid_connect_callback"),
    path("accounts/logout/", account.logout, name="account_logout"),
    path("accounts/inactive/", account.account_inactive, name="account_inactive"),
    path("accounts/password/change/", account.password_change, name="account_change_password"),
    path("accounts/password/set/", account.password_set, name="account_set_password"),
]
