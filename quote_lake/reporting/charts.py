"""Render the report's charts as SVG. Colours also differ in lightness, for print and colour-blind readers."""

import io
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import matplotlib as mpl
import numpy as np
import polars as pl
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from quote_lake.core.labels import EMOTIONS, LABELS_BY_TASK

TEXT_COLOUR, BLUE, ORANGE, GREY = "#1d2733", "#0b5a94", "#f0a830", "#dfe3e8"
STANCE_COLOURS = {"for": BLUE, "neutral": GREY, "against": ORANGE}
AXIS_COLOURS = {"left": BLUE, "right": ORANGE}
GENDER_COLOURS = {"female": BLUE, "other": GREY, "male": ORANGE}
CLUSTER_STYLES = tuple(zip(("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#1d2733"), "osD^vP", strict=True))
FIGURE_WIDTH_INCHES = 8.4
MAX_ROW_LABEL_CHARS = 32
MIN_FULL_BAR_QUOTES = 10
MATPLOTLIB_STYLE: Any = {
    # Emit SVG text, so that the browser supplies Japanese fonts, and do not parse a $ in a name as mathtext.
    "svg.fonttype": "none",
    "text.parse_math": False,
    "svg.hashsalt": "quote-lake",
    "font.size": 9,
    "text.color": TEXT_COLOUR,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa4af",
    "ytick.major.size": 0,
    "legend.frameon": False,
}


def render_as_svg(draw: Callable[..., Figure]) -> Callable[..., Markup]:
    """Decorate `draw` so that it returns its figure as inline SVG."""

    @wraps(draw)
    def render_svg(*data: Any) -> Markup:
        with mpl.rc_context(MATPLOTLIB_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            draw(*data).savefig(buffer := io.StringIO(), format="svg", metadata=metadata)
        return Markup(buffer.getvalue()[buffer.getvalue().index("<svg") :])

    return render_svg


@render_as_svg
def plot_quote_and_seat_shares(parties: pl.DataFrame) -> Figure:
    figure, axes = _create_row_figure(parties["party"].to_list())
    shares = parties["quote_share"].to_numpy()
    axes.barh(range(len(parties)), shares, 0.66, color=BLUE, label="share of quotes")
    notes = [f"{share:.1%} of quotes" for share in shares]
    if not parties["seat_share"].has_nulls():
        style: Any = {"marker": "D", "color": ORANGE, "edgecolors": TEXT_COLOUR, "linewidths": 0.6, "clip_on": False}
        axes.scatter(parties["seat_share"], range(len(parties)), zorder=3, label="share of seats", **style)
        notes = [f"{note}, {share:.1%} of seats" for note, share in zip(notes, parties["seat_share"], strict=True)]
    _format_share_axes(axes, notes)
    return figure


@render_as_svg
def plot_composition(groups: pl.DataFrame, colours: dict[str, str]) -> Figure:
    """Plot one stacked bar per row of `groups`, which has `name`, `note`, `size` and a share per key of `colours`."""
    figure, axes = _create_row_figure(groups["name"].to_list())
    _draw_stacked_bars(axes, groups, colours)
    _format_share_axes(axes, groups["note"].to_list())
    return figure


@render_as_svg
def plot_stance_by_party(parties: pl.DataFrame) -> Figure:
    with_intervals = parties.with_row_index("row").drop_nulls("for_low")
    spacing = 1.6 if len(with_intervals) else 1
    figure, axes = _create_row_figure(parties["name"].to_list(), spacing)
    _draw_stacked_bars(axes, parties, STANCE_COLOURS, spacing)
    if len(with_intervals):
        y = with_intervals["row"].to_numpy()
        axes.hlines(
            y + 0.3, with_intervals["for_low"], with_intervals["for_high"], BLUE, linewidth=2, label="95% interval"
        )
        # `against` is stacked from the right, so its interval is too.
        axes.hlines(y + 0.4, 1 - with_intervals["against_high"], 1 - with_intervals["against_low"], ORANGE, linewidth=2)
    _format_share_axes(axes, parties["note"].to_list())
    return figure


@render_as_svg
def plot_stance_over_time(quarters: pl.DataFrame) -> Figure:
    figure = Figure((FIGURE_WIDTH_INCHES, 2.3))
    axes = figure.add_axes((0.08, 0.13, 0.88, 0.72))
    for label, marker, line_style in (("for", "o", "-"), ("against", "s", "--")):
        # A quarter without quotes breaks the line.
        rows = quarters.filter(label=label).upsample("quarter", every="1q")
        axes.plot(
            rows["quarter"],
            rows["share"],
            line_style,
            marker=marker,
            color=STANCE_COLOURS[label],
            label=label,
            clip_on=False,
        )
        rows = rows.drop_nulls("share_low")
        axes.vlines(rows["quarter"], rows["share_low"], rows["share_high"], STANCE_COLOURS[label])
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    locator = AutoDateLocator(minticks=3, maxticks=9)  # type: ignore[no-untyped-call]
    formatter = ConciseDateFormatter(locator, show_offset=False, zero_formats=["%Y"] * 6)  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(formatter)
    axes.grid(axis="y", color=GREY)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return figure


@render_as_svg
def plot_tone_clusters(clusters: pl.DataFrame, sample: pl.DataFrame) -> Figure:
    """Plot `sample` on its first two principal components, and the centroids of `clusters` as a radar chart."""
    figure = Figure((FIGURE_WIDTH_INCHES, 4.6))
    scatter_axes = figure.add_axes((0.05, 0.25, 0.42, 0.72))
    radar_axes = figure.add_axes((0.58, 0.25, 0.34, 0.66), projection="polar")
    centred = np.array(sample["features"].to_list())
    centred -= centred.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    points = centred @ directions[:, [-1, -2]]
    features = [*LABELS_BY_TASK["polarity"], *EMOTIONS]
    angles = np.linspace(0, 2 * np.pi, len(features) + 1)
    for cluster in clusters.iter_rows(named=True):
        colour, marker = CLUSTER_STYLES[cluster["cluster"] - 1]
        cluster_points = points[(sample["cluster"] == cluster["cluster"]).to_numpy()]
        scatter_axes.plot(*cluster_points.T, marker, color=colour, markersize=3.5, alpha=0.6, markeredgewidth=0)
        name = f"{cluster['cluster']}. {cluster['name']} ({cluster['quotes']:,})"
        radar_axes.plot(
            angles, [*cluster["centre"], cluster["centre"][0]], marker=marker, ms=4, color=colour, label=name
        )
    shares = variances / (variances.sum() or 1)
    scatter_axes.set(xticks=[], yticks=[])
    scatter_axes.set(xlabel=f"first component ({shares[-1]:.0%} of variance)", ylabel=f"second ({shares[-2]:.0%})")
    radar_axes.set_xticks(angles[:-1], features)
    radar_axes.set_yticks([0.5, 1], ["", ""])
    radar_axes.tick_params(pad=8)
    radar_axes.grid(color=GREY)
    figure.legend(loc="lower center", ncols=3)
    return figure


@render_as_svg
def plot_model_scores(models: pl.DataFrame) -> Figure:
    figure, axes = _create_row_figure(models["model"].to_list())
    colours = [BLUE if is_champion else GREY for is_champion in models["is_champion"]]
    axes.barh(range(len(models)), models["macro_f1"], 0.66, color=colours)
    axes.hlines(range(len(models)), models["macro_f1_low"], models["macro_f1_high"], TEXT_COLOUR)
    axes.set_xlim(0, 1)
    _draw_row_notes(axes, models["note"].to_list())
    return figure


def _create_row_figure(names: Sequence[str], spacing: float = 1) -> tuple[Figure, Axes]:
    """Create a figure with one row per name. Margins are fixed, because a layout engine is slower than the drawing."""
    height = 0.27 * spacing * len(names) + 0.62
    figure = Figure((FIGURE_WIDTH_INCHES, height))
    axes = figure.add_axes((0.25, 0.3 / height, 0.39, 1 - 0.62 / height))
    axes.set(ylim=(len(names) - 0.4, -0.6), yticks=[])
    for row, name in enumerate(names):
        axes.text(-0.02, row, _truncate_label(name), transform=axes.get_yaxis_transform(), ha="right", va="center")
    return figure, axes


def _draw_stacked_bars(axes: Axes, groups: pl.DataFrame, colours: dict[str, str], spacing: float = 1) -> None:
    """Draw stacked shares. A group with fewer than MIN_FULL_BAR_QUOTES quotes gets a thin bar without percentages."""
    left = np.zeros(len(groups))
    is_full_height = groups["size"].fill_null(MIN_FULL_BAR_QUOTES).to_numpy() >= MIN_FULL_BAR_QUOTES
    for value, colour in colours.items():
        if not (shares := groups[value].fill_null(0).to_numpy()).any():
            continue
        axes.barh(
            range(len(groups)), shares, np.where(is_full_height, 0.66, 0.24) / spacing, left, color=colour, label=value
        )
        for row in np.flatnonzero(is_full_height & (shares >= 0.1)).tolist():
            text_colour = "white" if colour == BLUE else TEXT_COLOUR
            axes.text(
                left[row] + shares[row] / 2,
                row,
                f"{shares[row]:.0%}",
                ha="center",
                va="center",
                color=text_colour,
                size=8,
            )
        left = left + shares
    axes.set_xlim(0, 1)


def _format_share_axes(axes: Axes, notes: Sequence[str]) -> None:
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
    if axes.containers or axes.collections:  # Groups without a share have a note and no bar.
        axes.legend(loc="lower left", bbox_to_anchor=(-0.02, 1), ncols=4, borderaxespad=0)
    _draw_row_notes(axes, notes)


def _draw_row_notes(axes: Axes, notes: Sequence[str]) -> None:
    for row, note in enumerate(notes):
        axes.text(1.03, row, note, transform=axes.get_yaxis_transform(), va="center", size=8, color="#4a5563")


def _truncate_label(name: str) -> str:
    """Truncate `name` to the label width, where a CJK character is twice as wide as a Latin one."""
    max_chars = MAX_ROW_LABEL_CHARS if max(name, default="") < "\u2e80" else MAX_ROW_LABEL_CHARS // 2
    return name if len(name) <= max_chars else name[: max_chars - 1] + "…"
