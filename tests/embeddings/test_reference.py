"""Our tokens and vectors beside those of Hugging Face's tokenizers and of the published ONNX export."""

import os
import random
import re
import subprocess

import pytest
from support.embeddings import ENGLISH, EXPORTED, MULTILINGUAL, conda_prefix, embed, folder_of, turn_on
from support.user import ROOT

TEXTS = [
    "Déjà vu: naïve café, Ångström, İstanbul, Straße, Tiếng Việt and e\u0301 decomposed",
    "コミットする前に必ずテストを実行してください。ﾊﾝｶｸｶﾞﾅ、ＦＵＬＬ１２３",
    "提交之前请运行测试，不要使用 npm。한국어 문장도 있습니다",
    "ΟΔΟΣ Привет, мир! مرحبا بالعالم नमस्ते दुनिया สวัสดี",
    'if (x->y != nullptr) {\n\treturn std::vector<int>{1, 2_000};\r\n} // $HOME/.config `a|b` "q"',
    "emoji 👩‍👩‍👧 🇯🇵 zero\u200bwidth soft\u00adhyphen no\u00a0break \x00\x07 ½ ﬁ ™ ▁x",
    "[SEP] in a text, <s> and </s> and <mask>[UNK]",
    "x" * 150 + " after a long word",
    "long " * 700,
    " ",
    "",
]


def mixtures():
    chance = random.Random(6)
    letters = "".join(TEXTS[:7])
    for _ in range(120):
        starts = [chance.randrange(len(letters)) for _ in range(4)]
        yield "".join(letters[start : start + chance.randint(1, 5)] for start in starts)


def reference_tokenizer(model, most):
    tokenizer = pytest.importorskip("tokenizers").Tokenizer.from_file(str(folder_of(model) / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(most)
    return tokenizer


@pytest.mark.parametrize(("model", "most"), [(ENGLISH, 256), (MULTILINGUAL, 128)])
def test_tokens_are_those_of_the_reference(user, model, most):
    turn_on(user, model)
    tokenizer = reference_tokenizer(model, most)
    texts = [*TEXTS, *mixtures()]
    ours = {text: row["tokens"] for text, row in zip(texts, embed(user, texts), strict=True)}
    assert ours == {text: tokenizer.encode(text).ids for text in texts}


@pytest.mark.parametrize("model", [ENGLISH, EXPORTED])
def test_vectors_in_padded_batches_are_those_of_the_published_network(user, model):
    turn_on(user, model)
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    numpy = pytest.importorskip("numpy")
    session = pytest.importorskip("onnxruntime").InferenceSession(folder_of(EXPORTED) / "model.onnx")
    tokenizer = reference_tokenizer(EXPORTED, 256)
    for text, row in zip(TEXTS, embed(user, TEXTS), strict=True):
        ids = numpy.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        expected = session.run(None, inputs)[0][0].mean(axis=0)
        assert expected @ row["vector"] / numpy.linalg.norm(expected) > 0.9999, text


def test_conda_forges_runtime_gives_the_same_vectors(user):
    turn_on(user)
    expected = embed(user, TEXTS[:3])
    user.cm("config", "unset", "embeddings.runtime")
    for row, other in zip(embed(user, TEXTS[:3], env={"CONDA_PREFIX": str(conda_prefix())}), expected, strict=True):
        assert row["vector"] == pytest.approx(other["vector"], abs=1e-4)


ABI_CHECK = """
#include <onnxruntime_c_api.h>
#include <type_traits>
#include "index/embeddings/onnx_abi.h"
using namespace cm::embeddings::onnx;

// We declare each enum as int.
template <class T> struct Plain { using type = std::conditional_t<std::is_enum_v<T>, int, T>; };
template <class T> requires std::is_enum_v<T> struct Plain<T*> { using type = int*; };
template <class R, class... P, bool N> Slot<R(typename Plain<P>::type...)> slot_for(R (*)(P...) noexcept(N));
#define CHECK(ours, theirs) static_assert(ours.place * sizeof(void*) == offsetof(OrtApi, theirs) && \\
  std::is_same_v<const decltype(slot_for(OrtApi().theirs)), decltype(ours)>);

static_assert(offsetof(ApiBase, release) == offsetof(OrtApiBase, GetVersionString));
static_assert(log_fatal_only == ORT_LOGGING_LEVEL_FATAL);
static_assert(all_optimisation == ORT_ENABLE_ALL && float_type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);
static_assert(int64_type == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64 && device_allocator == OrtDeviceAllocator);
static_assert(default_memory == OrtMemTypeDefault);
"""


def test_our_declarations_agree_with_the_runtimes_header():
    header = next(conda_prefix().glob("include/**/onnxruntime_c_api.h"))
    slots = re.findall(r"(\w+)\{\d+\};", (ROOT / "index/embeddings/onnx_abi.h").read_text())
    assert "run" in slots
    source = ABI_CHECK + "".join(f"CHECK({slot}, {slot.title().replace('_', '')})\n" for slot in slots)
    command = ["c++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}", f"-I{header.parent}", "-xc++", "-"]
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
