import hashlib


def digest(secret: str) -> str:
    """Secrets are stored hashed, so that a copy of the database signs nobody in."""
    return hashlib.sha256(secret.encode()).hexdigest()
