import re

import samples


def test_the_readmes_examples_run_in_a_checkout(monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (samples.ROOT / "README.md").read_text(), re.DOTALL)
    assert examples
    monkeypatch.chdir(samples.ROOT)
    samples.run_python("\n".join(examples))
