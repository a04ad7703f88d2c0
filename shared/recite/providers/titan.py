"""Amazon Titan Text Embeddings V2 on Bedrock, which reads many languages."""

import json
from concurrent.futures import ThreadPoolExecutor

import boto3
import numpy as np
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError, NoRegionError

from recite.domain.errors import Misconfigured, Unavailable
from recite.search.vectors import quantise

MODEL_ID = "amazon.titan-embed-text-v2:0"
DIMENSIONS = 512
# The model takes 8,192 tokens, and in some scripts a character is several.
WINDOW_CHARACTERS = 2000
MAX_WINDOWS = 24
CALLS_AT_ONCE = 8
CONFIG = Config(connect_timeout=2, read_timeout=5, retries={"mode": "standard", "total_max_attempts": 3})
TRANSIENT_ERRORS = {
    "ThrottlingException",
    "ServiceQuotaExceededException",
    "ModelTimeoutException",
    "ModelNotReadyException",
}


class Titan:
    name = f"{MODEL_ID}/{DIMENSIONS}"

    def __init__(self) -> None:
        try:
            self.client = boto3.client("bedrock-runtime", config=CONFIG)
        except NoRegionError as error:
            raise Misconfigured("RECITE_EMBEDDER=bedrock needs a region. Set AWS_DEFAULT_REGION.") from error

    def embed(self, text: str) -> bytes:
        """A text with more windows than are kept is represented by an even sample of them."""
        step = max(WINDOW_CHARACTERS, -(-len(text) // MAX_WINDOWS))
        windows = (text[start : start + WINDOW_CHARACTERS] for start in range(0, len(text), step))
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            return b"".join(pool.map(self.embed_query, (window for window in windows if window.strip())))

    def embed_query(self, text: str) -> bytes:
        body = json.dumps({"inputText": text, "dimensions": DIMENSIONS, "normalize": True})
        try:
            reply = self.client.invoke_model(modelId=MODEL_ID, body=body, contentType="application/json")
            return quantise(np.array(json.load(reply["body"])["embedding"]))
        except NoCredentialsError as error:
            raise Misconfigured("RECITE_EMBEDDER=bedrock needs AWS credentials.") from error
        except ClientError as error:
            code = error.response["Error"]["Code"]
            if code in TRANSIENT_ERRORS or error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500:
                raise Unavailable("Bedrock is busy. Try again shortly.") from error
            raise Misconfigured(f"Bedrock refused {MODEL_ID} ({code}). Check the region and the role.") from error
        except BotoCoreError as error:
            raise Unavailable("Bedrock is out of reach. Try again shortly.") from error
