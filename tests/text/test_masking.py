import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recite.text.credentials import MASK, mask_credentials
from recite.text.metadata import mask_metadata
from tests.services.calls import W, ok, user

# Each secret is between « and ».
MASKED = [
    *(
        form.replace("~", gap)
        for gap in ["\u00a0", "\u202f", "\u3000", "\t", "\n", "\r\n", "\n\n", " \u200b"]
        for form in ["My password is~«heron482x» now", "Password:~«heron482x»", "password~«heron482x»"]
    ),
    "My\u00a0password\u00a0is\u00a0«swordfish».",
    "password\nis «heron482x»",
    "Bearer\u00a0«abc.def-123456»",
    "**Password:** «heron482x»",
    "**Password**: «swordfish»",
    "- *API key*: «abc123def456»",
    "__Password:__ «heron482x»",
    "Password: **«heron482x»**",
    "`password`: `«two words»`",
    "Password:\n```\n«heron482x»\n```",
    "| Password | «heron482x» |",
    "Password - «heron482x»",
    "<b>Password:</b>&nbsp;«heron482x»<br>Bye",
    "<tr><td>Password</td><td>«heron482x»</td></tr>",
    "<password>«heron482x»</password>",
    '<wsse:Password Type="text">\n  «two words»\n</wsse:Password>',
    "<apiKey><![CDATA[«a<b»]]></apiKey>",
    '<add key="DbPassword" value="«swordfish»"/>',
    "- name: DB_PASSWORD\n  value: «swordfish»",
    "I changed my password from «heron482x» to «otter5521»",
    "I changed my password to «otter5521» from «heron482x».",
    'I changed the password for mail from "«swordfish»" to "«otter5521»" today',
    "I changed my password from «swordfish» to «marlin».",
    "The PIN was changed from «4821» to «9934».",
    "My password was «heron482x», now it's «otter5521»",
    "The password is «Swordfish»",
    "The password for the router is «swordfish».",
    "The token is «ERC20abc9xyz»",
    "password = «correct.horse»",
    "POSTGRES_PASSWORD=«password»",
    "token=«" + "a1" * 3000 + "» ok",
    "my card is «4111 1111 1111 1111» cvv «123»",
    "«4111111111111111»",
    "For my order use card «5555-5555-5555-4444», exp 12/29, CVC: «9876».",
    "Amex «3782 822463 10005»",
    "«4111\u00a01111\u00a01111\u00a01111» 12/29",
    "«4111 1111 1111 1111 123»",
    "«4111 1111 1111 1111» «5555 5555 5555 4444»",
    "卡号«4111111111111111»。",
]
UNTOUCHED = [
    "The password is overkill",
    "The password is nonsense!",
    "The token is ERC20-compatible",
    "The token is RS256-signed, and the other token is ERC-1155.",
    "My password is SHA256-hashed.",
    "password = user.password",
    "const token = req.body.accessToken;",
    "connect(password=settings.DB_PASSWORD, api_key=self._key)",
    "self.password = password",
    "login(user=user, password=new_password)",
    "password:\n  min_length2: 12",
    "DB_PASSWORD=\nS3_BUCKET=files",
    "if not password:\n    log_in_with_oauth2(user)",
    "invalid password\n2024-05-06T10:00:00Z",
    "I forgot my password\nWindows11 keeps asking",
    "Password:\nSubmit",
    "<password></password> <password>${PASSWORD}</password> <token>512</token>",
    "Run login <user> <password> and <b>wait</b>",
    "I changed my password from weak to strong.",
    "We raised the password from 8 to 12 characters.",
    "I moved my password from 1Password to Bitwarden.",
    "My card is 4111 1111 1111 1112",
    "Order number 4111 1111 1111 1111 is late",
    "order #4111111111111111, orderId: 4111111111111111",
    "Order 112-4111111-1111111 at 1700000000000004",
    "https://example.com/status/4111111111111111",
    "IBAN DE89 4111 1111 1111 1111 00",
    "0.4111111111111111",
]


@pytest.mark.parametrize("marked", MASKED, ids=lambda marked: marked[:60])
def test_each_secret_is_masked_and_nothing_else(marked):
    pieces = marked.replace("»", "«").split("«")
    masked = MASK.join(pieces[::2])
    assert mask_credentials("".join(pieces)) == (masked, len(pieces) // 2)
    assert mask_credentials(masked) == (masked, 0)


@pytest.mark.parametrize("text", UNTOUCHED)
def test_what_only_resembles_a_secret_is_untouched(text):
    assert mask_credentials(text) == (text, 0)


PIECES = sorted({word.strip("«»") for text in MASKED + UNTOUCHED for word in text.split() if len(word) < 40} | {MASK})


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", "", "\n", "=", " password is "]))))
def test_masking_twice_is_masking_once(pieces):
    masked, _ = mask_credentials("".join(map("".join, pieces)))
    assert mask_credentials(masked) == (masked, 0)


def test_metadata_is_masked_whatever_its_type_or_depth(alice):
    kept = {"order_id": 4111111111111111, "max_tokens": 500, "token": {"count": 512}, "has_password": True, "n": 1.0}
    secret = {
        "pin": 4821,
        "password": {"old": "two words", "new": [123456, None]},
        "db": {"secret": {"value": "swordfish"}},
        "card": {"number": 4111111111111111, "cvv": 123},
        "note": "Use password: heron482x today",
    }
    masked = kept | {
        "pin": MASK,
        "password": {"old": MASK, "new": [MASK, None]},
        "db": {"secret": {"value": MASK}},
        "card": {"number": MASK, "cvv": MASK},
        "note": f"Use password: {MASK} today",
    }
    assert ok(alice.post(f"{W}/peers", json={"id": "sam", "metadata": kept | secret}))["metadata"] == masked
    assert mask_metadata(masked) == masked

    said = {"peer_id": "sam", "infer": False, "messages": [user("My card is 4111 1111 1111 1111")]}
    ok(alice.post(f"{W}/sessions/chat/messages", json=said), 202)
    (message,) = ok(alice.post(f"{W}/sessions/chat/messages/list", json={}))["items"]
    assert message["content"] == f"My card is {MASK}"
