<workbook><sheets><sheet name="KES" r:id="a"/></sheets></workbook>
<Relationships><Relationship Id="a" Target="worksheets/sheet1.xml"/></Relationships>
<worksheet><sheetData>
<row r="1"><c r="A1" t="s"><v>0</v></c><c t="s"><v>1</v></c><c r="C1" t="inlineStr"><is><t>G (gf/cm/deg)</t></is></c></row>
<row r="3"><c t="str"><f>A9</f><v>poplin</v></c><c r="B3" s="1"><v>0.045</v></c><c><v>0.6</v></c><c s="2"><v>46090.5</v></c></row>
</sheetData></worksheet>
<sst><si><t>name</t></si><si><r><t>EM </t></r><r><t>(%)</t></r></si></sst>
<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0%"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="22"/></cellXfs></styleSheet>
