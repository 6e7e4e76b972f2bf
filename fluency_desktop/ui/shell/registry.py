"""The window's pages, in the order of the sidebar."""

from dataclasses import dataclass
from enum import Enum, auto
from importlib import import_module

from fluency_desktop.translation import tr_later
from fluency_desktop.ui.shell.page import Page


class Section(Enum):
    LEARNER = auto()
    TEACHER = auto()
    FOOT = auto()


@dataclass(frozen=True)
class PageEntry:
    key: str
    title: str
    icon: str
    section: Section
    location: str  # "module:Class" inside `ui.pages`
    opens: tuple[str, ...] = ()  # endings of files that come here from any page; "/" stands for a folder

    def load(self) -> type[Page]:
        """Imports the page's code, which any thread may do."""
        module, _, name = self.location.partition(":")
        page: type[Page] = getattr(import_module(f"fluency_desktop.ui.pages.{module}"), name)
        return page


LEARNER, TEACHER, FOOT = Section
HOMEWORK = ".fluency-homework"
DELIVERIES = ("/", ".zip", ".fluency-handin", ".fluency-class", ".csv", ".tsv", ".xlsx", ".xls", ".ods")

PAGES = (
    PageEntry(
        "practice", tr_later("Practice"), "microphone", LEARNER, "practice.page:PracticePage", (HOMEWORK,)
    ),
    PageEntry("progress", tr_later("Progress"), "progress", LEARNER, "progress.page:ProgressPage"),
    PageEntry("classes", tr_later("Classes"), "people", TEACHER, "classes.page:ClassesPage", DELIVERIES),
    PageEntry("record", tr_later("Record"), "stopwatch", TEACHER, "record.page:RecordPage"),
    PageEntry("review", tr_later("Review"), "review", TEACHER, "review.page:ReviewPage"),
    PageEntry("label", tr_later("Grade like me"), "label", TEACHER, "label.page:LabelPage"),
    PageEntry(
        "anchors", tr_later("Anchors"), "anchor", TEACHER, "anchors.page:AnchorsPage", (".fluency-anchors",)
    ),
    PageEntry("grades", tr_later("Grades"), "grades", TEACHER, "grades.page:GradesPage"),
    PageEntry("growth", tr_later("Growth"), "growth", TEACHER, "growth.page:GrowthPage"),
    PageEntry("sets", tr_later("Sentence sets"), "book", TEACHER, "sets.page:SetsPage", (".txt", ".docx")),
    PageEntry("backup", tr_later("Backup"), "archive", FOOT, "backup:BackupPage", (".fluencybackup",)),
    PageEntry("settings", tr_later("Settings"), "settings", FOOT, "settings:SettingsPage"),
)
