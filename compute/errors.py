class UserError(Exception):
    """A fault that the person can mend. The message is a sentence that names the cause."""
