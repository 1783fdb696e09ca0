import pytest

from agentic_research.llm.secrets import redacted


@pytest.mark.parametrize(
    "text",
    [
        "-- key sk-ant-api03-SECRETSECRETSECRETSECRET",
        "AKIASECRETSECRETSECR",
        'def apiKey : String := "SECRET"',
        '{"password": "SECRET"}',
        r'"def token := \"SECRET\""',
        "export SERVICE_API_KEY=SECRET123",
        "Authorization: Bearer SECRET123",
        "https://me:SECRET@example.org",
        "-----BEGIN RSA PRIVATE KEY-----\nSECRET\n",
    ],
)
def test_secrets_are_hidden(text):
    assert "SECRET" not in redacted(text) and redacted(redacted(text)) == redacted(text)


@pytest.mark.parametrize(
    "text",
    [
        "def token := nextToken input",
        "theorem secret : secret = 123456789 := rfl",
        "(token : Token) (secret : UInt64Array)",
        "the risk-neutral-measure-of-the-market",
    ],
)
def test_mathematics_is_left_alone(text):
    assert redacted(text) == text
