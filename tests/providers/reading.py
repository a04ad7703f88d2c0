from recite.providers.documents.reader import read_file


def read_document(data, filename, content_type):
    return read_file(data, filename, content_type).text
