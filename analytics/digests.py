import hashlib


def digest_of(data: bytes, kind: str = "") -> str:
    """A stored file's address. Kinds never share one, so deleting an upload cannot take a lab's equal table away."""
    return hashlib.blake2b(data, digest_size=32, person=kind.encode()).hexdigest()
