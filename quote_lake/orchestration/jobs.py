"""The Dagster jobs."""

import dagster as dg

nightly = dg.define_asset_job("nightly", description="Read what is new, train what is stale, predict, check, publish.")
without_models = dg.define_asset_job(
    "without_models",
    dg.AssetSelection.all() - dg.AssetSelection.groups("models"),
    description="The nightly job without training or predicting. Earlier predictions stay.",
)
annotation_inputs = dg.define_asset_job(
    "annotation_inputs",
    dg.AssetSelection.assets("annotations").upstream(include_self=False).without_checks(),
    description="Read what is new and build the tables from which batch files for the annotator are written.",
)
