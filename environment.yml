# From the repository's root:
#
#   conda env create -f environment.yml && conda activate eae
#   mkdir -p "$CONDA_PREFIX/nltk_data/corpora"
#   cp -R "$CONDA_PREFIX"/lib/nltk_data/corpora/wordnet{,_ic} "$CONDA_PREFIX/nltk_data/corpora"
#   chmod -R go-w "$CONDA_PREFIX/nltk_data"
#
# The last three lines make a private copy of WordNet. Conda's files are group-writable hard links,
# which NLTK refuses to read.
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
