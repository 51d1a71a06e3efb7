"""What every operator imports and builds before its first pass. The fork server does it once for all."""

import gc
from importlib import import_module

from pydantic import BaseModel


def _descendants(model):
    return {each for child in model.__subclasses__() for each in (child, *_descendants(child))}


for name in (
    *("rayreconcile.cli.operator", "rayreconcile.operator.process"),
    *("anyio._backends._asyncio", "kubernetes_asyncio.config", "uvloop"),
):
    import_module(name)
for model in _descendants(BaseModel):
    model.model_rebuild(raise_errors=False)
gc.freeze()  # A child's collector would otherwise write to, and so copy, every page.
