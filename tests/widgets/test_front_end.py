import re
import subprocess
import sys

import nbformat
from nbconvert import HTMLExporter

from tests.widgets.examples import execute_all


def test_without_a_front_end_each_widget_is_one_plain_figure_also_in_html():
    cells = execute_all(timeout=120)
    page, _ = HTMLExporter().from_notebook_node(nbformat.v4.new_notebook(cells=[*cells.values()]))
    for name, cell in cells.items():
        (output,) = cell.outputs
        assert re.search('src="(data:image/.*?)"', output.data["text/html"])[1] in page, name
        assert {"image/png", "image/svg+xml"} & set(output.data), name
        assert not any("widget" in kind for kind in output.data), name


def test_nothing_heavy_loads_before_it_is_needed():
    script = """
import sys
from minigraph import widgets

def loaded():
    heavy = ("ipywidgets", "matplotlib", "matplotlib.pyplot", "pygraphviz")
    print([name for name in heavy if name in sys.modules])

loaded()
widgets.neuron()
loaded()

from IPython import InteractiveShell
shell = InteractiveShell.instance()
print("image/png" in shell.display_formatter.format(widgets.step_size())[0])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.splitlines() == ["[]", "['matplotlib']", "True"], result.stderr


def test_importing_a_widgets_file_leaves_the_widget_callable():
    script = """
from minigraph.widgets.step_size import step_size
from minigraph import widgets
assert widgets.step_size is step_size
"""
    subprocess.run([sys.executable, "-c", script], check=True)
