import pytest

from recite_functions.console.linking import link


def linked(folder, **sources):
    for name, source in sources.items():
        (folder / f"{name}.js").write_text(source)
    return link(folder / "app.js")


def test_a_module_appears_once_and_before_those_that_import_it(tmp_path):
    script = linked(
        tmp_path,
        app='import { b } from "./b.js";\nimport {\n  a,\n} from "./a.js";\nrun(a, b);',
        b='import { a } from "./a.js";\nexport async function b() {}',
        a="export const a = 1;",
    )
    assert script.count("const a = 1") == 1
    assert script.index("const a = 1") < script.index("async function b") < script.index("run(a, b)")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('import { gone } from "./a.js";', "does not export"),
        ('import { a as b } from "./a.js";', "does not export"),
        ('import * as all from "./a.js";', "cannot be linked"),
        ('import "./a.js";', "cannot be linked"),
        ("export let changing = 1;", "cannot be linked"),
        ("export default 1;", "cannot be linked"),
        ("const here = import.meta.url;", "cannot be linked"),
        ('import { self } from "./app.js";\nexport const self = 1;', "cycle"),
    ],
)
def test_a_form_that_would_behave_differently_when_joined_is_refused(tmp_path, source, cause):
    with pytest.raises(ValueError, match=cause):
        linked(tmp_path, app=source, a="export const a = 1;")
