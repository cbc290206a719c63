<?xml version="1.0" encoding="UTF-8"?>
<!-- The part of the preset no-blocking-ui that is about databases. -->
<threadcheck version="1">
  <class at="call" name="java.sql.DriverManager | javax.sql.DataSource">
    <method name="getConnection">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.sql.Connection">
    <method name="commit | rollback | prepareStatement | prepareCall | isValid">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.sql.Statement | java.sql.PreparedStatement">
    <method name="execute*">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.sql.ResultSet">
    <method name="next">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
</threadcheck>
