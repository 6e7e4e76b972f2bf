"""The Anchors page."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.anchors.activation import likely_classes
from fluency_desktop.library.anchors.anchor_sets import SetVersion, title_of
from fluency_desktop.library.anchors.corpus import point_at_corpus
from fluency_desktop.library.anchors.curation import Board, Tile, best_additions, load_board
from fluency_desktop.library.anchors.listening import ListeningExample, stand_ins
from fluency_desktop.library.anchors.switching import use_set
from fluency_desktop.library.classes.classes import SchoolClass, list_classes
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take
from fluency_desktop.messages.anchors import bucket_meaning
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.scale import bucket_name
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket
from fluency_desktop.translation import listing, tr, tr_count
from fluency_desktop.ui.pages.anchors import sharing
from fluency_desktop.ui.pages.anchors.activation import ActivationDialog
from fluency_desktop.ui.pages.anchors.board import BucketColumn
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Badge, Banner, Button, ElidedLabel, Header, Label, combo, row
from fluency_desktop.ui.widgets.scope import fill
from fluency_desktop.ui.widgets.theme import Tone

_UNCHOSEN = -1


@dataclass(frozen=True)
class _Loaded:
    asked: int | None
    set_id: int | None
    versions: list[SetVersion]
    classes: list[SchoolClass]
    board: Board
    additions: int
    stand_ins: dict[int, ListeningExample]
    has_scale: bool  # which it may keep after its anchors have gone with their class

    @classmethod
    def read(cls, library: Library, wanted: int | None, name: str) -> _Loaded:
        """In place of a version that is gone, the newest of its set; at first, the newest of all."""
        asked, versions = wanted, anchor_sets.list_versions(library)
        if wanted is not None and wanted not in [version.id for version in versions]:
            wanted = max([v.id for v in versions if v.name == name] or [v.id for v in versions], default=None)
        additions = len(best_additions(library, wanted))
        board, examples = (
            load_board(library, wanted),
            stand_ins(library, anchor_sets.scorer_for(library, wanted)),
        )
        has_scale = wanted is None or any(anchor_sets.set_rows(library, wanted))
        return cls(asked, wanted, versions, list_classes(library), board, additions, examples, has_scale)


class AnchorsPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.set_id: int | None = _UNCHOSEN
        self._name = ""
        self._loaded: _Loaded | None = None
        self.sets, self.state, self.usage = combo(tr("Anchor set")), Badge(), ElidedLabel("", "muted")
        self.sets.setMinimumContentsLength(24)
        self.banner, self.hint = Banner(closable=False), ElidedLabel("", "caption")
        self.columns = {k: BucketColumn(context, k) for k in BUCKETS}
        self.new_button = Button(tr("New set"), self.new_set, icon="plus")
        self.add_button = Button(tr("Add suggested"), self.add_suggested, icon="star")
        self.use_button = Button(tr("Preview and use…"), self.preview, role="primary")
        self.lay_out(
            Header(
                tr("Anchors"),
                tr("Every take is scored by comparing it with these readings. They set the scale."),
                self.new_button,
                self.use_button,
            ),
            row(self.sets, self.state, (self.usage, 1), self.add_button, self._menu()),
            self.banner,
            Label(bucket_meaning(), "muted", wrap=True),
            (row(*((found, 1) for found in self.columns.values()), gap=10), 1),
            self.hint,
        )
        self.sets.activated.connect(lambda: self.show_set(self.sets.currentData()))
        for found in self.columns.values():
            for tiles in (found.anchors, found.suggestions):
                tiles.placed.connect(self.place)
                tiles.removed.connect(self.remove)

    def refresh(self) -> None:
        library, wanted, name = self.context.library, self.set_id, self._name
        self.context.tasks.run(
            lambda: _Loaded.read(library, wanted, name), self._show, owner=self, key="board"
        )

    def reveal(self, what: Take) -> None:
        """Makes an anchor of a take from the Review page."""
        library = self.context.library
        newest = {version.name: version for version in reversed(anchor_sets.list_versions(library))}
        sets, buckets = combo(tr("Anchor set")), combo(tr("Bucket"))
        fill(
            sets,
            [(name, version.id) for name, version in newest.items()] or [(tr("My anchors"), None)],
            self.set_id,
        )
        fill(
            buckets,
            [(tr("{bucket} {rating}", bucket=k, rating=bucket_name(k)), k) for k in BUCKETS],
            nearest_bucket(what.result or 3),
        )
        meaning = Label(bucket_meaning(), "caption", wrap=True)
        items = Label(tr("Set"), "muted"), sets, Label(tr("Bucket"), "muted"), buckets, meaning
        if dialogs.Dialog(self, tr("Make it an anchor"), *items, accept=tr("Add")).ask():
            set_id, name, take = sets.currentData(), sets.currentText(), {what.id: buckets.currentData()}
            self._write(
                lambda: (
                    anchor_sets.promote(library, set_id, take)
                    if set_id
                    else anchor_sets.create_set(library, name, take)
                )
            )

    def take_files(self, paths: list[Path]) -> bool:
        files = [path for path in paths if path.suffix.lower() == sharing.SUFFIX]
        for path in files:
            sharing.import_set(self.context, self, path, self.show_set)
        return bool(files)

    def show_set(self, set_id: int | None) -> None:
        self.set_id = set_id
        self.refresh()

    def new_set(self) -> None:
        library = self.context.library
        prompt = tr("It starts with the takes that you labelled most consistently. What should it be called?")
        is_first = not (self._loaded and self._loaded.versions)
        if name := dialogs.ask_text(
            self, tr("New anchor set"), prompt, tr("My anchors") if is_first else "", action=tr("Create")
        ):
            self._write(lambda: anchor_sets.create_set(library, name, best_additions(library)))

    def copy_set(self) -> None:
        set_id = self.set_id
        if name := dialogs.ask_text(self, tr("Copy this set"), tr("Name of the copy"), action=tr("Copy")):
            self._write(lambda: anchor_sets.copy_set(self.context.library, set_id, name))

    def rename_set(self) -> None:
        set_id = self.set_id
        if set_id and (
            name := dialogs.ask_text(self, tr("Rename this set"), tr("Name"), self._name, action=tr("Rename"))
        ):
            self.context.tasks.write(lambda: anchor_sets.rename_set(self.context.library, set_id, name))

    def keep_version(self) -> None:
        if set_id := self.set_id:
            self.context.tasks.write(lambda: anchor_sets.keep_version(self.context.library, set_id))

    def delete_version(self) -> None:
        context = self.context
        if set_id := self.set_id:
            context.tasks.write(
                lambda: anchor_sets.delete_version(context.library, set_id),
                lambda _: context.notify(tr("The version was deleted."), (tr("Undo"), context.undo)),
            )

    def add_suggested(self) -> None:
        self._edit(
            lambda library, set_id: anchor_sets.promote(library, set_id, best_additions(library, set_id))
        )

    def place(self, tile: Tile, bucket: int) -> None:
        key, take_id = tile.key, tile.take_id
        if key and bucket != tile.bucket:
            self._edit(lambda library, set_id: anchor_sets.move_anchor(library, set_id, key, bucket))
        elif not key and take_id:
            self._edit(lambda library, set_id: anchor_sets.promote(library, set_id, {take_id: bucket}))

    def remove(self, tile: Tile) -> None:
        keys = [tile.key or ""]
        self._edit(
            lambda library, set_id: anchor_sets.remove_anchors(library, set_id, keys),
            tr("The anchor was removed."),
        )

    def preview(self) -> None:
        if not (loaded := self._loaded):
            return
        if not loaded.classes:
            dialogs.tell(
                self,
                tr("No class yet"),
                tr("Anchors are chosen for each class. Add one on the Classes page."),
            )
            return
        context, set_id, version = self.context, loaded.set_id, loaded.board.version
        title = (
            tr("Use {anchor_set}?", anchor_set=version.title) if version else tr("Use the bundled anchors?")
        )
        dialog = ActivationDialog(
            context, self, set_id, title, loaded.classes, likely_classes(context.library, set_id)
        )

        def use() -> None:
            class_ids = dialog.class_ids
            message = (
                tr_count(
                    len(class_ids),
                    "{count} class scored again with {anchor_set}.",
                    "{count} classes scored again with {anchor_set}.",
                    anchor_set=version.title,
                )
                if version
                else tr_count(
                    len(class_ids),
                    "{count} class scored again with the bundled anchors.",
                    "{count} classes scored again with the bundled anchors.",
                )
            )
            context.tasks.write(
                lambda: use_set(context.library, set_id, class_ids),
                lambda _: context.notify(message, (tr("Undo"), context.undo)),
            )

        dialog.accepted.connect(use)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def export_set(self) -> None:
        sharing.export_set(self.context, self, self.set_id, self._name or title_of(None, None))

    def import_set(self) -> None:
        if path := dialogs.open_file(self, tr("Import anchors"), sharing.kinds()):
            sharing.import_set(self.context, self, path, self.show_set)

    def find_corpus(self) -> None:
        explanation = tr(
            "The bundled anchors are recordings from the public corpus speechocean762, which does not come "
            "with the app. To hear them, download and unpack the corpus, then choose its folder. Scoring "
            "works without it."
        )
        if dialogs.confirm(self, tr("Hear the bundled anchors"), explanation, tr("Choose the folder…")) and (
            folder := dialogs.open_folder(self, tr("Where is speechocean762?"))
        ):
            self.context.tasks.write(lambda: point_at_corpus(self.context.library, folder))

    def _edit(self, change: Callable[[Library, int], int], notice: str = "") -> None:
        """The first edit of a kept version starts a draft, and the edits queued behind it go there too."""

        def write() -> int | None:
            if self.set_id:
                self.set_id = change(self.context.library, self.set_id)
            return self.set_id

        def written(set_id: int | None) -> None:
            self.show_set(set_id)
            if notice:
                self.context.notify(notice, (tr("Undo"), self.context.undo))

        self.context.tasks.write(write, written, owner=self)

    def _write(self, work: Callable[[], int | None]) -> None:
        self.context.tasks.write(work, self.show_set, owner=self)

    def _show(self, loaded: _Loaded) -> None:
        self._loaded, version = loaded, loaded.board.version
        self._name = version.name if version else ""
        if self.set_id == loaded.asked:
            self.set_id = loaded.set_id
        entries = [
            (tr("{anchor_set} (draft)", anchor_set=v.title) if v.draft else v.title, v.id)
            for v in loaded.versions
        ]
        fill(self.sets, [*entries, (title_of(None, None), None)], loaded.set_id)
        users = [found.name for found in loaded.classes if found.anchor_set_id == loaded.set_id]
        count = sum(len(bucket.anchors) for bucket in loaded.board.buckets.values())
        if version is None:
            self.state.set(tr("Read-only"))
        else:
            self.state.set(
                tr("Draft") if version.draft else tr("In use") if users else tr("Kept"),
                Tone.SUCCESS if users else Tone.INFO,
            )
        unused = tr("not used by any class") if version else tr("used for practice and for new classes")
        facts = [
            tr_count(count, "{count} anchor", "{count} anchors"),
            tr("used by {classes}", classes=listing(users, "unit-short")) if users else unused,
            tr("made {day}", day=day(version.created)) if version else "",
        ]
        self.usage.setText(" · ".join(filter(None, facts)))
        for bucket, found in self.columns.items():
            found.show_bucket(
                loaded.board.buckets[bucket], loaded.stand_ins[bucket], editable=version is not None
            )
        self.use_button.setEnabled(loaded.has_scale)
        self._export.setEnabled(loaded.has_scale)
        self.add_button.setVisible(version is not None and loaded.additions > 0)
        self._keep.setEnabled(bool(version and version.draft))
        for action in self._own_set_actions:
            action.setEnabled(version is not None)
        self.hint.setText(_hint(version))
        self._advise(loaded, count)

    def _advise(self, loaded: _Loaded, count: int) -> None:
        board, label = loaded.board, (tr("Make it grade like me"), lambda: self.context.go("label"))
        corpus = [(tr("Hear the real anchors…"), self.find_corpus)] if board.needs_corpus else []
        if board.approximate:
            self.banner.say(
                tr(
                    "Some of these anchors were measured by an earlier model and have no audio to measure "
                    "again. Their place on the scale is approximate."
                ),
                Tone.WARNING,
            )
        elif board.version is None:
            text = tr(
                "These are the experts’ anchors. The app can learn your own scale in about ten minutes."
            )
            self.banner.say(text, Tone.INFO, label, *corpus)
        elif not count and loaded.has_scale:
            self.banner.say(
                tr("This set has no anchors to hear, but keeps the scale that it learnt."), Tone.INFO
            )
        elif not count and not loaded.additions:
            self.banner.say(tr("Takes are suggested here once you have labelled them."), Tone.INFO, label)
        elif corpus:
            self.banner.say(
                tr("The bundled anchors can be heard once the app knows where the corpus is."),
                Tone.INFO,
                *corpus,
            )
        else:
            self.banner.hide()

    def _menu(self) -> Button:
        more = Button(tr("More"), icon="more")
        menu = QMenu(more)
        self._keep = menu.addAction(tr("Keep this version"), self.keep_version)
        menu.addAction(tr("Copy as a new set…"), self.copy_set)
        self._own_set_actions = [
            menu.addAction(tr("Rename…"), self.rename_set),
            menu.addAction(tr("Delete this version"), self.delete_version),
        ]
        menu.addSeparator()
        self._export = menu.addAction(tr("Export…"), self.export_set)
        menu.addAction(tr("Import…"), self.import_set)
        menu.addAction(tr("Find the corpus…"), self.find_corpus)
        more.setMenu(menu)
        return more


def _hint(version: SetVersion | None) -> str:
    if not version:
        return tr(
            "From the speechocean762 corpus (Zhang et al., CC BY 4.0), rated by its five experts unless "
            "marked as altered."
        )
    editing = tr("Click to listen. Drag to another bucket, or press 1 to 5. Delete removes.")
    versioning = tr("An edit starts a new version, and leaves this one as it is.")
    return editing if version.draft else f"{editing} {versioning}"
