"""The REST API. The page uses these routes and no others."""

from . import (
    activations,
    attribution,
    datasets,
    design,
    exchange,
    explain,
    fields,
    gallery,
    me,
    models,
    ops,
    preferences,
    retraining,
    shares,
    trace,
    training,
    uploads,
    walk,
)

PREFIX = "/api/v1"
ROUTERS = [
    module.router
    for module in (
        trace,  # routes are tried in order, and this is by far the busiest
        exchange,
        models,
        gallery,
        activations,
        explain,
        fields,
        attribution,
        preferences,
        training,
        walk,
        design,
        datasets,
        uploads,
        retraining,
        shares,
        me,
        ops,
    )
]
