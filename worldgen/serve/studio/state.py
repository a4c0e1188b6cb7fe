"""What the page is told after each change. `page/server.js` has the same types."""

from worldgen.build.pipeline import idle_keys
from worldgen.gazetteer.statistics import statistics_of
from worldgen.render.viewer.packing import Json
from worldgen.serve.studio.plan import config_text
from worldgen.serve.studio.session import Session, Shown
from worldgen.surface.waters import has_seas


def state_of(session: Session) -> Json:
    draft, journal, shown = session.draft, session.journal, session.shown
    config, paint = draft.recipe.config, draft.paint_file
    return {
        "revision": session.revision,
        "undo": journal.undo_label,
        "redo": journal.redo_label,
        "base": draft.document.base,
        "settings": draft.document.settings,
        # JavaScript's numbers would round a long seed.
        "values": config.flat() | {"seed": str(config.seed)},
        "idle": idle_keys(config),
        "paint": paint and f"files/{paint.relative_to(session.folder.files).as_posix()}",
        "pictures": [picture.model_dump() for picture in draft.document.pictures],
        "places": [row.model_dump() for row in draft.document.places],
        "config": config_text(config),
        "command": draft.plan.command,
        "batchCommand": draft.plan.batch_command,
        "isBuilding": session.is_building,
        "problem": session.problem,
        "world": shown and _world(shown) | {"isCurrent": shown.plan == draft.plan},
    }


def _world(shown: Shown) -> Json:
    figures = statistics_of(shown.built.world)
    land = f"{figures['land_percent']:.0f}% land" if has_seas(shown.built.world) else "No sea"
    return {
        "id": shown.globe.id,
        "isPreview": shown.is_preview,
        "notices": [] if shown.is_preview else shown.built.notices,
        "summary": f"{land} · {figures['mean_temperature_c']:.0f} °C "
        f"· peak {figures['highest_peak_m']:,.0f} m",
    }
