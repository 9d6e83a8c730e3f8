# conda env create -f environment.yml && conda activate reproduce && python -m reproduce all
name: reproduce
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - numpy=2.4.6
  - numba=0.68.0
  - networkx=3.6.1
  - pandas=3.0.6
  - matplotlib-base=3.11.2
  - cloudpickle=3.1.2
  - tqdm=4.70.1
  - jupyterlab=4.6.4
  - ipykernel=7.4.0
  - nbclient=0.11.0
  - nbconvert-core=7.17.2
  - nbformat=5.11.1
  - pytest=9.1.1
  - hypothesis=6.170.1
  - pycryptodome=3.23.0
