import secrets

TOKEN_PATTERN = "[0-9a-f]{32}"


def new_token() -> str:
    """Unguessable, and the same in length and shape whatever it names."""
    return secrets.token_hex(16)


def new_code() -> str:
    """Short enough to type, and free of characters that look alike."""
    return "C" + "".join(secrets.choice("ACDFHJKMNPRTUVWXY34679") for _ in range(7))
