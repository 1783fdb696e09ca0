from tests.fixtures import server, warm_provers  # noqa: F401
from tests.llm.conftest import open_model, quick_and_templated  # noqa: F401
