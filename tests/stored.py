"""Everything that a deployment has stored, read behind the ports' backs."""

import sqlite3
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import boto3
import msgpack

from recite.store.dynamo import DynamoTable
from recite.store.table import key_of


def stored_rows(deployment):
    table = deployment.table
    if isinstance(table, DynamoTable):
        pages = boto3.client("dynamodb").get_paginator("scan").paginate(TableName=table._name)
        return [row for page in pages for row in page["Items"]]
    with closing(sqlite3.connect(table.path)) as connection:
        return [msgpack.unpackb(body) for (body,) in connection.execute("SELECT body FROM items")]


def stored_keys(deployment):
    return [key_of(row) for row in stored_rows(deployment)]


def stored_bytes(deployment):
    """Every item and object on DynamoDB and S3, or every byte of the local folder. In lower case."""
    if not isinstance(deployment.table, DynamoTable):
        return folder_bytes(deployment.table.path.parent)
    s3, bucket = deployment.blobs._client, deployment.blobs._bucket
    keys = [each["Key"] for each in s3.list_objects_v2(Bucket=bucket).get("Contents", ())]
    blobs = [key.encode() + _opened(s3.get_object(Bucket=bucket, Key=key)["Body"].read()) for key in keys]
    return b"".join([msgpack.packb(stored_rows(deployment)), *blobs]).lower()


def folder_bytes(folder):
    return b"".join(_opened(path.read_bytes()) for path in folder.rglob("*") if path.is_file()).lower()


def _opened(data):
    """A snapshot is a zip file, whose compression would hide a word from the search."""
    if not (data.startswith(b"PK") and is_zipfile(BytesIO(data))):
        return data
    with ZipFile(BytesIO(data)) as file:
        return b"".join([data, *map(file.read, file.namelist())])
