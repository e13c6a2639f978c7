"""The REST API. The page uses these routes and no others."""

from . import activations, attribution, datasets, explain, fields, models, ops, preferences, trace

PREFIX = "/api/v1"
ROUTERS = [
    module.router
    for module in (
        models,
        trace,
        activations,
        explain,
        fields,
        attribution,
        preferences,
        datasets,
        ops,
    )
]
