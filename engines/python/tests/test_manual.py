import re

import pytest
import samples


@pytest.mark.parametrize("page", ["python", "tensorflow", "onnxruntime", "functions", "geometry", "transformers"])
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (samples.ROOT / "docs" / f"{page}.md").read_text(), re.DOTALL)
    assert examples
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photo.jpg").write_bytes(samples.jpeg(300, 400))
    (tmp_path / "examples.py").write_text("\n".join(examples))
    samples.run_python("import examples")
