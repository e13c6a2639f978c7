"""The training settings that a model remembers from one request to the next."""

from typing import Annotated, Literal

from pydantic import Field

from cnncore import Settings

from ..schema import Index, Name, Schema


class Plan(Schema):
    optimizer: Literal["sgd", "momentum", "adam"] = "adam"
    learning_rate: float = Field(0.003, ge=0, le=1e38)
    batch_size: Annotated[Index, Field(ge=1, le=4096)] = 32
    loss: Literal["cross_entropy", "squared_error"] = "cross_entropy"
    weight_decay: float = Field(0, ge=0, le=1000)
    """Adds this multiple of each parameter to its gradient."""
    augmentation: float = Field(0, ge=0, le=3)
    """How strongly pictures are shifted, turned and zoomed at random. 1 is moderate."""
    frozen: list[Name] = Field([], max_length=500)
    """Layers whose parameters stay as they are."""
    train_examples: Annotated[Index, Field(ge=1)] | None = None
    """Use only this many of the training examples. Null means all."""

    def over(self, earlier: "Plan") -> "Plan":
        """The settings that were given here, and `earlier` for the rest."""
        given = self.model_fields_set & Plan.model_fields.keys()
        return earlier.model_copy(update={name: getattr(self, name) for name in given})

    def settings(self) -> Settings:
        return Settings(**self.model_dump(exclude={"train_examples"}))
