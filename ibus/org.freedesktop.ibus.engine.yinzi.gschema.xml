<?xml version="1.0" encoding="utf-8"?>
<!-- The engine passes each key to the session as the option of that name, with _ for -, except
     those in kOwnKeys (src/resources.cpp). The settings window shows a summary over its description. -->
<schemalist>
  <flags id="org.freedesktop.ibus.engine.yinzi.fuzzy">
    <value nick="z-zh" value="1"/>
    <value nick="c-ch" value="2"/>
    <value nick="s-sh" value="4"/>
    <value nick="l-n" value="8"/>
    <value nick="f-h" value="16"/>
    <value nick="l-r" value="32"/>
    <value nick="g-k" value="64"/>
    <value nick="an-ang" value="128"/>
    <value nick="en-eng" value="256"/>
    <value nick="in-ing" value="512"/>
    <value nick="ian-iang" value="1024"/>
    <value nick="uan-uang" value="2048"/>
  </flags>
  <schema id="org.freedesktop.ibus.engine.yinzi" path="/org/freedesktop/ibus/engine/yinzi/">
    <key name="layout" type="s">
      <choices>
        <choice value="full"/>
        <choice value="xiaohe"/>
        <choice value="ziranma"/>
        <choice value="microsoft"/>
        <choice value="abc"/>
        <choice value="ziguang"/>
        <choice value="jiajia"/>
        <choice value="sogou"/>
        <choice value="t9"/>
        <choice value="zhuyin"/>
      </choices>
      <default>'full'</default>
      <summary>键盘方案</summary>
      <description>Keyboard</description>
    </key>
    <key name="fuzzy" flags="org.freedesktop.ibus.engine.yinzi.fuzzy">
      <default>[]</default>
      <summary>模糊音</summary>
      <description>Sounds to treat as alike</description>
    </key>
    <key name="script" type="s">
      <choices>
        <choice value="simplified"/>
        <choice value="traditional"/>
        <choice value="taiwan"/>
        <choice value="hongkong"/>
      </choices>
      <default>'simplified'</default>
      <summary>简繁</summary>
      <description>Characters</description>
    </key>
    <key name="typos" type="b">
      <default>true</default>
      <summary>自动纠错</summary>
      <description>Correct typing mistakes</description>
    </key>
    <key name="english" type="b">
      <default>true</default>
      <summary>英文单词</summary>
      <description>Offer English words</description>
    </key>
    <key name="emoji" type="b">
      <default>true</default>
      <summary>表情和符号</summary>
      <description>Offer emoji and symbols</description>
    </key>
    <key name="dates" type="b">
      <default>true</default>
      <summary>日期和时间</summary>
      <description>rq, sj and xq give the date, time and weekday</description>
    </key>
    <key name="numbers" type="b">
      <default>true</default>
      <summary>中文数字</summary>
      <description>v and a number gives it in Chinese</description>
    </key>
    <key name="components" type="b">
      <default>true</default>
      <summary>拆字</summary>
      <description>u and its components find a character</description>
    </key>
    <key name="phrases" type="b">
      <default>true</default>
      <summary>自定义短语</summary>
      <description>Offer custom phrases</description>
    </key>
    <key name="latin-spaces" type="b">
      <default>false</default>
      <summary>中英文之间加空格</summary>
      <description>Put spaces between Chinese and Latin</description>
    </key>
    <key name="mode" type="s">
      <choices>
        <choice value="chinese"/>
        <choice value="english"/>
      </choices>
      <default>'chinese'</default>
      <summary>初始语言</summary>
      <description>Language at the start</description>
    </key>
    <key name="punctuation" type="s">
      <choices>
        <choice value="chinese"/>
        <choice value="latin"/>
      </choices>
      <default>'chinese'</default>
      <summary>初始标点</summary>
      <description>Punctuation at the start</description>
    </key>
    <key name="width" type="s">
      <choices>
        <choice value="half"/>
        <choice value="full"/>
      </choices>
      <default>'half'</default>
      <summary>初始宽度</summary>
      <description>Width of letters and digits at the start</description>
    </key>
    <key name="prediction" type="s">
      <choices>
        <choice value="off"/>
        <choice value="on"/>
        <choice value="tab"/>
      </choices>
      <default>'off'</default>
      <summary>联想</summary>
      <description>Offer the next word</description>
    </key>
    <key name="learning" type="b">
      <default>true</default>
      <summary>学习用词</summary>
      <description>Learn, and use what was learned</description>
    </key>
    <key name="reranker" type="b">
      <default>true</default>
      <summary>重排序模型</summary>
      <description>Use the reranker, once it is fetched</description>
    </key>
    <key name="model" type="s">
      <default>''</default>
      <summary>模型文件</summary>
      <description>Model file, or empty for the default</description>
    </key>
    <key name="page-size" type="i">
      <range min="3" max="10"/>
      <default>5</default>
      <summary>每页候选数</summary>
      <description>Candidates on a page</description>
    </key>
    <key name="orientation" type="s">
      <choices>
        <choice value="horizontal"/>
        <choice value="vertical"/>
      </choices>
      <default>'horizontal'</default>
      <summary>候选排列</summary>
      <description>Direction of the list</description>
    </key>
    <key name="selection-keys" type="s">
      <default>'1234567890'</default>
      <summary>选词</summary>
      <description>Pick a candidate</description>
    </key>
    <key name="t9-selection-keys" type="s">
      <default>'asdfghjkl'</default>
      <summary>九宫格选词</summary>
      <description>Pick a candidate on the keypad</description>
    </key>
    <key name="syllable-keys" type="s">
      <default>'qwertyuiopzxcvbnm'</default>
      <summary>九宫格选音节</summary>
      <description>Fix a syllable on the keypad</description>
    </key>
    <key name="previous-page-keys" type="s">
      <default>'minus Page_Up'</default>
      <summary>上一页</summary>
      <description>Previous page</description>
    </key>
    <key name="next-page-keys" type="s">
      <default>'equal Page_Down'</default>
      <summary>下一页</summary>
      <description>Next page</description>
    </key>
    <key name="previous-candidate-keys" type="s">
      <default>'Up Shift+Tab'</default>
      <summary>上一个候选</summary>
      <description>Previous candidate</description>
    </key>
    <key name="next-candidate-keys" type="s">
      <default>'Down'</default>
      <summary>下一个候选</summary>
      <description>Next candidate</description>
    </key>
    <key name="first-character-keys" type="s">
      <default>'bracketleft'</default>
      <summary>取词的首字</summary>
      <description>A word's first character</description>
    </key>
    <key name="last-character-keys" type="s">
      <default>'bracketright'</default>
      <summary>取词的末字</summary>
      <description>A word's last character</description>
    </key>
    <key name="forget-keys" type="s">
      <default>'Control+Delete'</default>
      <summary>忘记候选词</summary>
      <description>Forget the candidate</description>
    </key>
    <key name="pin-keys" type="s">
      <default>'Control+t'</default>
      <summary>固定为首选</summary>
      <description>Pin the candidate first</description>
    </key>
    <key name="mode-keys" type="s">
      <default>'Shift_L Shift_R'</default>
      <summary>中英文切换</summary>
      <description>Chinese or English</description>
    </key>
    <key name="punctuation-keys" type="s">
      <default>'Control+period'</default>
      <summary>标点切换</summary>
      <description>Chinese or Latin marks</description>
    </key>
    <key name="width-keys" type="s">
      <default>'Shift+space'</default>
      <summary>全半角切换</summary>
      <description>Half or full width</description>
    </key>
  </schema>
</schemalist>
