import pytest
import xlsxwriter

from dayprint.sources import read_label_table


@pytest.fixture
def table(text):
    return lambda content, **options: read_label_table(text("table.csv", content), **options)


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        options = {"default_date_format": "dd/mm/yy hh:mm"}
        with xlsxwriter.Workbook(tmp_path / "table.xlsx", options) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for corner, row in rows.items():
                    sheet.write_row(corner, row)
        return tmp_path / "table.xlsx"

    return write
