"""Separated values that come with no file ending to say so."""

import pytest
import yaml

from helpers import cli


def tables(folder, name, text):
    (folder / name).write_text(text)
    return yaml.safe_load(cli(f"import {name}").out)["tables"]


@pytest.mark.parametrize("separator", ",;")
def test_they_read_as_the_same_csv_does(folder, separator):
    text = "Name,Damage,Cost\nAxe,1d6,300\nBow,1d8,1\nClub,1d4,2\n".replace(",", separator)
    assert tables(folder, "finds.txt", text) == tables(folder, "finds.csv", text)


def test_commas_in_prose_and_in_numbers_part_nothing(folder):
    rows = ["A rope, coiled", "A purse of 1,000 coins", "A map, torn", "A debt of 2,500 coins"]
    assert tables(folder, "finds.txt", "\n".join(rows))["finds"]["rows"] == rows
