"""The judge that needs no key. Its models are named here, where pages can read them without torch."""

APPEARANCE_MODEL = "facebook/dinov2-small"
# Fixed, whatever model the library uses, because the curves in measures.py are on its cosines.
CONTENT_MODEL = "google/siglip-base-patch16-224"
