# From the repository's root: conda env create -f environment.yml && conda activate eae
name: eae
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - spacy>=3.8,<4
  - spacy-model-en_core_web_sm
  - spacy-model-en_core_web_md
  - nltk_data
  - pip:
      - -c constraints.txt
      - -e .
