"""A small language model, used in the ways that it is good at: filling in lines, and scoring text."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer

from compute.language.local.form import Form
from compute.language.local.token_tree import Branch, TokenTree
from compute.models.device import falls_back_to_cpu, kept_loaded, load_model
from compute.models.hub import fetch_model
from compute.progress import silent

LINE_ENDINGS = ("\n", ".", '"')


class Writer:
    def __init__(self, name: str, role: str) -> None:
        self.name = name
        self.tokenizer = AutoTokenizer.from_pretrained(fetch_model(name))
        self.role = role
        spellings = self.tokenizer.batch_decode([[token] for token in range(len(self.tokenizer))])
        self.line_enders = sorted(
            {token for token, text in enumerate(spellings) if any(mark in text for mark in LINE_ENDINGS)}
            | set(self.tokenizer.all_special_ids)
        )
        # A line opens with a letter. Otherwise the model may write only a space, or the "1" of a list.
        letterless = {token for token, text in enumerate(spellings) if not any(map(str.isalpha, text))}
        self.barred_openers = sorted(letterless.union(self.line_enders))

    @property
    def model(self) -> Any:
        return _model(self.name)

    @falls_back_to_cpu
    def fill_in(self, requests: Sequence[str], leads: Sequence[str], max_tokens: int) -> list[list[str]]:
        """For each request, the words that the model puts after each lead of its reply."""
        tree = TokenTree(self.model)
        lead_tokens = [self._tokens(lead) for lead in leads]
        starts = self._start(tree, [self._prompt(request, leads[0]) for request in requests])
        forms = [
            Form(*start, lead_tokens, self.line_enders, self.barred_openers, max_tokens) for start in starts
        ]
        self._write(tree, forms)
        return [[self._text(line) for line in form.lines] for form in forms]

    @falls_back_to_cpu
    def alternatives(self, request: str, lead: str, count: int, max_tokens: int) -> list[str]:
        """Several ways to finish one line, each from another of the likeliest first tokens."""
        tree = TokenTree(self.model)
        [(prefix, state)] = self._start(tree, [self._prompt(request, lead)])
        scores = tree.next_token_scores(state[None])[0].clone()
        scores[self.barred_openers] = -torch.inf
        firsts = scores.topk(count).indices.tolist()
        extended = tree.extend([(prefix, [first]) for first in firsts])
        forms = [
            Form(branch, states[-1], [[]], self.line_enders, self.barred_openers, max_tokens, [[first]])
            for first, (branch, states) in zip(firsts, extended, strict=True)
        ]
        self._write(tree, forms)
        return [self._text(form.lines[0]) for form in forms]

    @falls_back_to_cpu
    def likelihoods(self, request: str, leads: Sequence[str], endings: Sequence[str]) -> np.ndarray:
        """The log-likelihood of each ending (columns) after each lead (rows) of a reply."""
        tree = TokenTree(self.model)
        ending_tokens = [self._tokens(ending) for ending in endings]
        targets = torch.tensor([token for tokens in ending_tokens for token in tokens])
        rows = []
        for branch, state in self._start(tree, [self._prompt(request, lead) for lead in leads]):
            extended = tree.extend([(branch, tokens) for tokens in ending_tokens])
            before_each = torch.cat([part for _, states in extended for part in (state[None], states[:-1])])
            scores = tree.next_token_scores(before_each)[range(len(targets)), targets]
            rows.append([part.sum().item() for part in scores.split(list(map(len, ending_tokens)))])
        return np.array(rows)

    def _write(self, tree: TokenTree, forms: Sequence[Form]) -> None:
        while forms:
            scores = tree.next_token_scores(torch.stack([form.state for form in forms])).numpy()
            steps = [(form, form.advance(row)) for form, row in zip(forms, scores, strict=True)]
            continuations = [(form.branch, tokens) for form, tokens in steps if tokens]
            forms = [form for form, tokens in steps if tokens]
            for form, (branch, states) in zip(
                forms, tree.extend(continuations) if continuations else [], strict=True
            ):
                form.branch, form.state = branch, states[-1]

    def _start(self, tree: TokenTree, prompts: Sequence[list[int]]) -> list[tuple[Branch, Tensor]]:
        """Read the prompts, their common beginning once. Returns each one's branch and last state."""
        columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
        shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
        [(prefix, _)] = tree.extend([(Branch(), shared)])
        extended = tree.extend([(prefix, prompt[len(shared) :]) for prompt in prompts])
        return [(branch, states[-1]) for branch, states in extended]

    def _prompt(self, request: str, lead: str) -> list[int]:
        chat = [{"role": "system", "content": self.role}, {"role": "user", "content": request}]
        return self._tokens(
            self.tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True) + lead
        )

    def _tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def _text(self, tokens: list[int]) -> str:
        return self.tokenizer.decode(tokens)


@kept_loaded
def _model(name: str) -> Any:
    return load_model(AutoModelForCausalLM, name, silent, allow_int8=True)
