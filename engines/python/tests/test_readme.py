import re

import pytest
import samples


@pytest.mark.parametrize("needs_torch", [False, True])
def test_the_readmes_examples_run_in_a_checkout(needs_torch, monkeypatch):
    if needs_torch:
        pytest.importorskip("torchvision")
    examples = re.findall(r"```python\n(.*?)```", (samples.ROOT / "README.md").read_text(), re.DOTALL)
    examples = [example for example in examples if ("torch" in example) == needs_torch]
    assert examples
    monkeypatch.chdir(samples.ROOT)
    samples.run_python("\n".join(examples))
