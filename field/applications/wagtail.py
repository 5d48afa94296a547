"""Wagtail, a server-rendered content management system with a scripted menu and editor, from PyPI."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any, ClassVar

from field import pypi
from field.application import PASSWORD, Application
from field.processes import Command, Fault, run

MANAGE = """
from django.core.management import execute_from_command_line
execute_from_command_line()
"""
SETTINGS = """
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAILADMIN_BASE_URL = "http://127.0.0.1"
DATABASES = {"default": {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": "db.sqlite3",
    "OPTIONS": {"timeout": 30, "transaction_mode": "IMMEDIATE"},
}}
"""
# A new Wagtail site has no kinds of content, so it is given one kind of page and one kind of snippet.
MODELS = """
from wagtail.fields import RichTextField

HomePage.max_count = 1

class ArticlePage(Page):
    summary = models.CharField(max_length=250, blank=True)
    body = RichTextField(blank=True)
    content_panels = Page.content_panels + ["summary", "body"]

class Vessel(models.Model):
    name = models.CharField(max_length=80, unique=True)
    kind = models.CharField(max_length=20, choices=[(it, it) for it in ("Ferry", "Tug", "Pilot boat")])
    seats = models.PositiveIntegerField()
    home_port = models.CharField(max_length=80, blank=True)
    in_service = models.BooleanField(default=True)

    class Meta:
        ordering = ["name"]

    def __str__(self):
        return self.name
"""
HOOKS = """
from wagtail.snippets.models import register_snippet
from wagtail.snippets.views.snippets import SnippetViewSet
from home.models import Vessel

@register_snippet
class Vessels(SnippetViewSet):
    model = Vessel
    list_display = ["name", "kind", "seats", "home_port"]
"""
TEMPLATE = """{% extends "base.html" %}{% load wagtailcore_tags %}
{% block content %}<h1>{{ page.title }}</h1><p>{{ page.summary }}</p>{{ page.body|richtext }}{% endblock %}"""
HOME_PAGE = 3
# Each has its summary, its text, and whether it is published.
PAGES = {
    "Visiting by boat": ("Where to moor and what it costs", "Guest berths are at pier C.", True),
    "Winter timetable": ("Departures from November to March", "The last ferry leaves at 18:00.", True),
    "Harbour festival": ("Music and food on the quay", "The programme is not ready.", False),
    "Parking": ("Where to leave your car", "The car park has 80 spaces.", True),
    "Roadworks in 2024": ("The quay road is closed", "Follow the signs.", True),
}
VESSELS = [
    ("Havbris", "Ferry", 240, "Askholm"),
    ("Nordlys", "Ferry", 180, "Brattvik"),
    ("Samson", "Tug", 6, "Askholm"),
    ("Terna", "Pilot boat", 8, "Kalvsund"),
]
USERS = [("bruno", "Bruno", "Costa", 1), ("carla", "Carla", "Nyberg", 2), ("dora", "Dora", "Weiss", 2)]


class Wagtail(Application):
    version = "8.0.1"
    database_file = "db.sqlite3"
    bookkeeping = r"""
        django_\w+ | wagtailsearch_\w+ | wagtailadmin_(editingsession | formstate)
        | wagtailcore_(revision | \w+logentry | referenceindex | pagesubscription)
        # The view `page` stands for these.
        | wagtailcore_page | home_\w+page
        | auth_user\.last_login | wagtailusers_userprofile\.dismissibles | wagtailcore_collection\.(path | numchild)
    """
    views: ClassVar[Mapping[str, str]] = {
        "page": """
            SELECT id AS row_id, title, url_path AS path, live, has_unpublished_changes AS has_draft, locked,
                seo_title, search_description, show_in_menus, summary, body
            FROM wagtailcore_page LEFT JOIN home_articlepage ON page_ptr_id = id""",
    }

    def install(self) -> None:
        pypi.install(self.program, f"wagtail=={self.version}")

    def initialise(self) -> None:
        run([self.program / "bin" / "wagtail", "start", "harbour", self.data])
        home = self.data / "home"
        (self.data / "harbour" / "settings" / "local.py").write_text(SETTINGS)
        (home / "models.py").write_text((home / "models.py").read_text() + MODELS)
        (home / "wagtail_hooks.py").write_text(HOOKS)
        (home / "templates" / "home" / "article_page.html").write_text(TEMPLATE)
        account = ["--noinput", "--username", "ada", "--email", "ada@harbour.example"]
        for arguments in ["makemigrations", "home"], ["migrate"], ["createsuperuser", *account]:
            command, options = self._manage(*arguments)
            run(command, **options)

    def server(self) -> tuple[Command, dict[str, Any]]:
        return self._manage("runserver", "--noreload", f"127.0.0.1:{self.port}")

    def sign_in(self) -> None:
        self.request("GET", "/admin/login/")
        self.api("POST", "/login/", {"username": "ada", "password": PASSWORD})

    def api(self, method: str, path: str, body: Any = None) -> Any:
        """Sends a form of the admin, and gives the page that follows. `body` in a form is plain text."""
        form = {"csrfmiddlewaretoken": self.cookie("csrftoken"), **(body or {})}
        if "body" in form:
            form["body"] = json.dumps({"blocks": [{"type": "unstyled", "text": form["body"]}], "entityMap": {}})
        page = self.request(method, f"/admin{path}", form, form=True)
        if refusal := re.search(r'class="error-message"[^>]*>\s*([^<]*)', page):
            raise Fault(f"wagtail refused {path}: {refusal[1].strip()}")
        return page

    def seed(self) -> None:
        for title, (summary, text, live) in PAGES.items():
            add_page(self, HOME_PAGE, title, summary, text, live=live)
        for vessel in VESSELS:
            add_vessel(self, *vessel)
        for user in USERS:
            add_user(self, *user)
        self.api("POST", "/redirects/add/", {"old_path": "/cars", "redirect_page": 7, "is_permanent": "on"})
        self.api("POST", "/collections/add/", {"name": "Press photos", "parent": 1})
        # Opening this page for the first time makes the user's profile.
        self.request("GET", "/admin/account/")

    def _manage(self, *arguments: str) -> tuple[Command, dict[str, Any]]:
        environment = {
            "PATH": os.environ["PATH"],
            "DJANGO_SETTINGS_MODULE": "harbour.settings.dev",
            "DJANGO_SUPERUSER_PASSWORD": PASSWORD,
        }
        return pypi.python(self.program, MANAGE, *arguments), {"cwd": self.data, "env": environment}


def add_page(site: Application, parent: int, title: str, summary: str, text: str, *, live: bool) -> None:
    form = {"title": title, "slug": title.lower().replace(" ", "-"), "summary": summary, "body": text}
    site.api("POST", f"/pages/add/home/articlepage/{parent}/", form | ({"action-publish": "1"} if live else {}))


def add_vessel(site: Application, name: str, kind: str, seats: int, port: str) -> None:
    form = {"name": name, "kind": kind, "seats": seats, "home_port": port, "in_service": "on"}
    site.api("POST", "/snippets/home/vessel/add/", form)


def add_user(site: Application, name: str, first: str, last: str, group: int) -> None:
    form = {"username": name, "email": f"{name}@harbour.example", "first_name": first, "last_name": last}
    site.api("POST", "/users/new/", {**form, "password1": PASSWORD, "password2": PASSWORD, "groups": group})
