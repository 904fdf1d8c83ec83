"""`eae inspect`."""

import json
from typing import Annotated, Any

from typer import Argument

from eaecli.cli import flags
from eaecli.cli.terminal import printable, show_table

_RATES = ("precision", "recall", "f1")


def inspect(
    model: Annotated[str, Argument(metavar="MODEL", help="A bundled model, or a folder.")],
    as_json: flags.Json = False,
) -> None:
    """Show a model's config, training curve, dev scores and learned structure weights."""
    from eaecli.workflows import inspect as workflow

    record = workflow.inspect(model)
    if as_json:
        print(json.dumps(record, indent=2))
        return
    print(*map(printable, _config_lines(record["config"])), sep="\n", end="\n\n")
    training, dev = record["training"], record["training"]["dev"]
    show_table(
        "Training: {train} documents, and {dev} for dev".format(**training["documents"]),
        ["epoch", "loss", "threshold", "precision", "recall", "F1", "seconds"],
        [
            [
                f"{row['epoch']}{' (kept)' * (row['epoch'] == training['best_epoch'])}",
                *(f"{row[key]:.2f}" for key in ("loss", "threshold", *_RATES)),
                f"{row['seconds']:.0f}",
            ]
            for row in training["history"]
        ],
    )
    show_table(
        f"Dev: {dev['metric']} at threshold {record['threshold']:.2f}. Candidates "
        f"({record['config']['candidates']}) reach {training['recall_ceiling']:.1f}% of the gold",
        ["role", "precision", "recall", "F1"],
        [
            [role, *(f"{scores[key]:.2f}" for key in _RATES)]
            for role, scores in [*dev["roles"].items(), ("micro average", dev)]
        ],
    )
    if mixing := record["mixing"]:
        show_table(
            "Structure weights, in per cent",
            ["channel.factor", *mixing[0][0]],
            [
                [f"{channel}.{factor}", *(f"{100 * weight:.2f}" for weight in weights.values())]
                for channel, factors in enumerate(mixing, 1)
                for factor, weights in enumerate(factors, 1)
            ],
        )


def _config_lines(config: dict[str, Any]) -> list[str]:
    """As a config file would have them."""
    own = {key: value for key, value in config.items() if key != "options"}
    for name, options in config["options"].items():
        own |= {f"{name}.{key}": value for key, value in options.items()}
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in own.items()]
