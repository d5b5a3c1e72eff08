"""What the site signs, and the public key that a platform checks it with."""

import hashlib
import secrets
import time
from functools import lru_cache
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from grading.lti.models import ToolKey

LIFETIME = 300


def key_set() -> dict[str, Any]:
    return {"keys": [_own()[1]]}


def signed(**claims: Any) -> str:
    (key, public), now = _own(), int(time.time())
    # Dated a little early, for a platform whose clock is behind.
    fresh = {"iat": now - 10, "exp": now + LIFETIME, "jti": secrets.token_hex(16)}
    return jwt.encode(claims | fresh, key, "RS256", {"kid": public["kid"]})


def _own() -> tuple[Any, dict[str, Any]]:
    return _loaded(ToolKey.objects.get_or_create(pk=1, defaults={"pem": _new})[0].pem)


def _new() -> str:
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return rsa.generate_private_key(65_537, 2_048).private_bytes(*form).decode()


@lru_cache(maxsize=1)
def _loaded(pem: str) -> tuple[Any, dict[str, Any]]:
    key: Any = serialization.load_pem_private_key(pem.encode(), None)
    numbers = {name: RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)[name] for name in ("kty", "n", "e")}
    kid = hashlib.sha256(numbers["n"].encode()).hexdigest()[:16]
    return jwt.Key.load(pem, "RS256"), {**numbers, "kid": kid, "alg": "RS256", "use": "sig"}
