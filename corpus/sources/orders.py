"""Prints corpus/orders.json."""

import json
from datetime import date
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, Field


class Address(BaseModel):
    street: str
    city: str
    postcode: str = Field(pattern=r"^[0-9]{5}$")


class Size(StrEnum):
    SMALL = "small"
    LARGE = "large"


class Line(BaseModel):
    sku: str = Field(description="Product code.")
    quantity: int = Field(1, gt=0)
    size: Size | None = None


class Card(BaseModel):
    kind: Literal["card"]
    last_four: str


class Invoice(BaseModel):
    kind: Literal["invoice"]
    due: date


class PlaceOrder(BaseModel):
    """Place an order and say where it goes."""

    ship_to: Address = Field(description="Where the parcel goes.")
    lines: list[Line] = Field(min_length=1)
    payment: Annotated[Card | Invoice, Field(discriminator="kind")]


class Filter(BaseModel):
    field: str
    equals: str | int
    any_of: list["Filter"] = []


class FindOrders(BaseModel):
    """Search past orders."""

    where: Filter
    limit: int = Field(20, ge=1, le=100)


class CountStock(BaseModel):
    """Set the stock level of several products."""

    levels: dict[str, int]


MODELS = {"place_order": PlaceOrder, "find_orders": FindOrders, "count_stock": CountStock}

if __name__ == "__main__":
    tools = [
        {"name": name, "description": model.__doc__, "inputSchema": model.model_json_schema()}
        for name, model in MODELS.items()
    ]
    print(json.dumps({"tools": tools}, indent=2))
