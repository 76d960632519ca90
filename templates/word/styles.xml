<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# Sizes are in half points, and spaces in twentieths of a point. Tables are measured for Times. #}
{% macro style(id, name, paragraph="", text="", based_on="Normal", next="") %}
<w:style w:type="paragraph" w:styleId="{{ id }}"><w:name w:val="{{ name }}"/><w:basedOn w:val="{{ based_on }}"/>
{% if next %}<w:next w:val="{{ next }}"/>{% endif %}
<w:qFormat/><w:pPr>{{ paragraph | safe }}</w:pPr><w:rPr>{{ text | safe }}</w:rPr></w:style>
{% endmacro %}
{% set centred = '<w:jc w:val="center"/>' %}
{% set strong = '<w:rFonts w:eastAsia="SimHei"/><w:b/>' %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
<w:rPrDefault><w:rPr>
<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="SimSun" w:cs="Times New Roman"/>
<w:sz w:val="21"/><w:lang w:val="{{ 'en-GB' if chinese else language }}" w:eastAsia="zh-CN"/>
</w:rPr></w:rPrDefault>
<w:pPrDefault><w:pPr><w:widowControl/><w:spacing w:after="0" w:line="240" w:lineRule="auto"/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
{{ style("BodyText", "Body Text", '<w:spacing w:line="' ~ (300 if chinese else 276) ~ '" w:lineRule="auto"/><w:ind w:firstLine="' ~ (420 if chinese else 320) ~ '"/><w:jc w:val="both"/>') }}
{{ style("FirstParagraph", "First Paragraph", '<w:ind w:firstLine="0"/>', based_on="BodyText", next="BodyText") }}
{{ style("Title", "Title", '<w:keepNext/><w:spacing w:before="360" w:after="280"/>' ~ centred, strong ~ '<w:sz w:val="36"/>') }}
{{ style("Subtitle", "Subtitle", '<w:keepNext/><w:spacing w:before="400" w:after="0"/>', '<w:sz w:val="28"/>', "Title") }}
{{ style("Author", "Author", '<w:spacing w:after="80"/>' ~ centred, '<w:sz w:val="23"/>') }}
{{ style("Affiliation", "Affiliation", centred, '<w:sz w:val="18"/>') }}
{{ style("Date", "Date", '<w:spacing w:before="120"/>' ~ centred) }}
{{ style("AbstractTitle", "Abstract Title", '<w:keepNext/><w:spacing w:before="300" w:after="80"/>' ~ centred, strong ~ '<w:sz w:val="19"/>') }}
{{ style("Abstract", "Abstract", '<w:spacing w:after="100"/><w:ind w:left="540" w:right="540" w:firstLine="0"/>', '<w:sz w:val="19"/>', "BodyText") }}
{{ style("Keywords", "Keywords", '<w:jc w:val="left"/>', based_on="Abstract") }}
{% for size, before in [(26, 360), (23, 260), (21, 200), (21, 160), (21, 160), (21, 160)] %}
{{ style("Heading" ~ loop.index, "heading " ~ loop.index, '<w:keepNext/><w:keepLines/><w:numPr><w:ilvl w:val="' ~ loop.index0 ~ '"/><w:numId w:val="1"/></w:numPr><w:spacing w:before="' ~ before ~ '" w:after="110"/><w:outlineLvl w:val="' ~ loop.index0 ~ '"/>', (strong if loop.index < 4 else "<w:i/>") ~ '<w:sz w:val="' ~ size ~ '"/>', next="FirstParagraph") }}
{% endfor %}
{{ style("ListParagraph", "List Paragraph", '<w:spacing w:before="50" w:after="50"/>', based_on="FirstParagraph") }}
{{ style("Quote", "Quote", '<w:spacing w:before="120" w:after="120"/><w:ind w:left="420" w:right="420" w:firstLine="0"/>', based_on="BodyText") }}
{{ style("Listing", "Listing", '<w:spacing w:before="140" w:after="140"/><w:ind w:left="360"/>', '<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/><w:sz w:val="18"/>') }}
{{ style("Equation", "Equation", '<w:spacing w:before="100" w:after="100"/>' ~ centred) }}
{{ style("EquationNumber", "Equation Number", '<w:jc w:val="right"/>') }}
{{ style("Figure", "Figure", '<w:keepNext/><w:spacing w:before="240" w:after="80"/>' ~ centred) }}
{{ style("Caption", "caption", '<w:keepLines/><w:spacing w:after="60"/>' ~ centred, '<w:sz w:val="19"/>') }}
{{ style("Note", "Note", '<w:keepLines/><w:spacing w:before="20"/>', '<w:sz w:val="17"/>') }}
{{ style("Gap", "Gap", '<w:spacing w:line="200" w:lineRule="exact"/>', '<w:sz w:val="2"/>') }}
{{ style("TableText", "Table Text", '<w:spacing w:before="20" w:after="20" w:line="' ~ (260 if chinese else 160) ~ '" w:lineRule="atLeast"/>', '<w:sz w:val="18"/>') }}
{% for size in range(14, 18) %}
{{ style("TableText" ~ size, "Table Text " ~ size / 2 ~ " pt", "", '<w:sz w:val="' ~ size ~ '"/>', "TableText") }}
{% endfor %}
{{ style("Bibliography", "Bibliography", '<w:keepLines/><w:spacing w:after="60"/>', '<w:sz w:val="19"/>') }}
{{ style("FootnoteText", "footnote text", '<w:jc w:val="both"/>', '<w:sz w:val="17"/>') }}
{{ style("Header", "header", centred, ("" if chinese else "<w:i/>") ~ '<w:sz w:val="18"/>') }}
{{ style("Footer", "footer", centred, '<w:sz w:val="20"/>') }}
<w:style w:type="character" w:styleId="FootnoteReference"><w:name w:val="footnote reference"/><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/><w:rPr><w:color w:val="17407C"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Code"><w:name w:val="Code"/><w:rPr><w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/><w:noProof/><w:w w:val="85"/></w:rPr></w:style>
<w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/></w:style>
<w:style w:type="table" w:styleId="ThreeRules"><w:name w:val="Three Rules"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/></w:tblBorders></w:tblPr></w:style>
</w:styles>
