"""From the layers of a config to the typed values that every stage works with.

Config    model.py     all keys of a run, merged by layers.py, and completed from the paper's or the standard protocol
Protocol  protocol.py  how a dataset becomes splits, folds and preprocessed rows
Source    sources.py   where a dataset comes from, with its Protocol
Settings  settings.py  how one method is tuned and fitted; spaces.py makes the candidates of its grid
Method    methods.py   a method's Settings, with its name, title and footnotes
Standard  standard.py  the standard protocol, as data/standard.yaml has it
"""
