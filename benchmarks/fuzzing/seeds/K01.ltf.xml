<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LCTL_TEXT SYSTEM "ltf.v1.5.dtd">
<LCTL_TEXT>
<DOC id="K01"><TEXT>
<SEG id="s0" start_char="0" end_char="11"><ORIGINAL_TEXT>Fire &amp; flood</ORIGINAL_TEXT></SEG>
<SEG id="s1" start_char="14" end_char="26"><ORIGINAL_TEXT>March 4, 2024</ORIGINAL_TEXT></SEG>
<SEG id="s2" start_char="29" end_char="63">
<ORIGINAL_TEXT>The town burned and the river rose.</ORIGINAL_TEXT><TOKEN>The</TOKEN></SEG>
</TEXT></DOC>
</LCTL_TEXT>
