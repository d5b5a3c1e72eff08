"""Single sign-on by OpenID Connect. django-allauth speaks the protocol, and these decide what an identity may claim."""
