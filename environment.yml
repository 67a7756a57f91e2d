# conda env create -f environment.yml, from the top of a clone. Then: minigraph start, or pytest.
name: minigraph
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11
  - anywidget
  - cloudpickle
  - ipywidgets
  - jupyterlab
  - jupytext
  - matplotlib-base
  - nbgrader
  - numpy
  - pandas
  - pip
  - pygraphviz
  # pyproject.toml has the whole list, and pip adds what is missing from it.
  - pip:
      - --editable .[test]
