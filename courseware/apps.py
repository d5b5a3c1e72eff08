from django.contrib.admin import apps


class AdminConfig(apps.SimpleAdminConfig):
    default = False
    default_site = "courseware.admin_site.AdminSite"
