"""What can go wrong in a browser while something is saved."""

from contextlib import contextmanager

from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

TIMEOUT_MS = 60_000


def expect_notice(page, text):
    expect(page.locator("#connection").get_by_text(text)).to_be_visible(timeout=TIMEOUT_MS)


def lose_reply(page, pattern="**/*"):
    """The next request that changes something reaches the server, and its reply does not come back."""

    def handle(route):
        if route.request.method == "GET" or lost:
            return route.fallback()
        lost.append(route.fetch(max_redirects=0))
        return route.abort()

    lost = []
    page.route(pattern, handle)


@contextmanager
def no_reply(page, pattern):
    """The next such request hangs. It is aborted afterwards, or Playwright logs it during a later test."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)
    yield
    [route] = held
    route.abort()


def end_sign_in():
    Session.objects.all().delete()


def sign_in_again(page, username="admin", password="password"):
    """Through the page's own link, which gives the browser a new session and a new CSRF token."""
    expect_notice(page, "Your sign-in has ended")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    with opened.value as tab:
        tab.get_by_label("Username").fill(username)
        tab.get_by_label("Password").fill(password)
        tab.get_by_role("button", name="Sign in").click()
        tab.wait_for_url(lambda url: reverse("login") not in url)
