"""Opens a notebook of given cells in JupyterLab, and finds things in its playgrounds."""

import nbformat
from playwright.sync_api import expect

SERVER = (
    *("jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser"),
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)


def write_notebook(folder, sources):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(source.strip()) for source in sources]
    for cell in cells:
        cell.metadata.jupyter = {"source_hidden": True}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / "play.ipynb")


def command(page, name, **arguments):
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def open_notebook(page, url):
    page.goto(url.replace("/lab?", "/lab/tree/play.ipynb?"))
    expect(page.get_by_text("(ipykernel) | Idle")).to_be_visible()


def dot(playground, id):
    return playground.locator(f'.dot[data-id="{id}"]')


def centre(mark):
    box = mark.locator(".halo").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(mark, right, down, steps=4):
    mark.scroll_into_view_if_needed()
    (x, y), mouse = centre(mark), mark.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + right, y + down, steps=steps)
    mouse.up()


def reading(playground, name):
    return playground.locator("dl div", has_text=name).locator("dd")
